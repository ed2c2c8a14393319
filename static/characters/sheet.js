// The sheet's taps: saved rolls fill the tray, and a tap on the last filled box clears it.

import { clear, refreshPreview } from "../web/forms.js";

document.addEventListener("click", (event) => {
  const shortcut = event.target.closest("[data-fills]");
  if (shortcut) fill(document.getElementById("tray"), JSON.parse(shortcut.dataset.fills));

  const box = event.target.closest(".pips input");
  if (!box) return;
  const boxes = [...box.form.elements.value];
  // By keyboard a click has no count, and only ever picks.
  const lower = event.detail && box === checkedBefore && !box.matches(".none") && boxes[boxes.indexOf(box) - 1];
  if (lower) setTimeout(() => {
    lower.checked = true;
    for (const name of ["input", "change"]) lower.dispatchEvent(new Event(name, { bubbles: true }));
  });
});

// Caught on the way down, before the form saves itself.
document.addEventListener("change", (event) => {
  const { form, value } = event.target;
  if (!form?.dataset.caution || Number(value) > Number(form.dataset.atMost)) return;
  if (!confirm(form.dataset.caution)) form.reset();
}, true);

let checkedBefore;
document.addEventListener("pointerdown", ({ target }) => { checkedBefore = target.checked ? target : null; });

// The fields that the last shortcut filled in, and that nobody has changed since.
let filled = new Set();
const isTrait = (field) => field.name === "traits[]";

function fill(tray, values) {
  const valueFor = (field) => values[field.name.replace(/\[.*/, "")];
  const ticked = [...tray.elements].filter((field) => field.checked && valueFor(field) === undefined);
  clear(tray);
  for (const box of ticked) box.checked = true;
  filled = new Set([...tray.elements].filter((field) => field.type !== "hidden" && valueFor(field) !== undefined));
  for (const field of filled) {
    const value = valueFor(field);
    if (field.type === "checkbox") field.checked = Array.isArray(value) ? value.includes(field.value) : value;
    else field.value = value ?? "";
  }
  refreshPreview(tray);
}

// After a shortcut, a tap on a trait starts a pool of one's own. Caught ahead of the preview.
document.addEventListener("input", ({ target }) => {
  if (!filled.delete(target) || !isTrait(target)) return;
  for (const field of filled) {
    // Taking one of its traits away leaves the others.
    if (isTrait(field) && !target.checked) continue;
    if (field.type === "checkbox") field.checked = field.defaultChecked;
    else field.value = field.defaultValue;
  }
  filled.clear();
}, true);
document.addEventListener("reset", ({ target }) => target.id === "tray" && filled.clear());

// Paper shows the folded sections too.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details.section:not([open])")];
  for (const section of folded) section.open = true;
});
addEventListener("afterprint", () => { for (const section of folded) section.open = false; });
