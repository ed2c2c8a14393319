// The sheet's taps: saved rolls fill the tray, a tap on the last filled box clears it, and Delete clears them all.

import { clear, refreshPreview } from "../web/forms.js";

document.addEventListener("click", ({ target }) => {
  const shortcut = target.closest("[data-fills]");
  if (shortcut) fill(document.getElementById("tray"), JSON.parse(shortcut.dataset.fills));
});

const PAUSE = 1000; // As for buttons, in taps.js.
let checkedBefore, lastTap;
document.addEventListener("pointerdown", ({ target }) => { checkedBefore = target.checked ? target : null; });
for (const name of ["wheel", "pointercancel", "keydown"]) {
  addEventListener(name, () => { lastTap = null; }, { capture: true, passive: true });
}

document.addEventListener("click", (event) => {
  const box = event.target.closest(".pips input");
  // By keyboard a click has no count, and only ever picks.
  if (!box || !event.detail) return;
  // The second half of a double tap would take back the first.
  if (box === lastTap?.box && Date.now() < lastTap.until) return event.preventDefault();
  lastTap = { box, until: Date.now() + PAUSE };
  if (box !== checkedBefore || box.matches(".none")) return;
  const boxes = [...box.form.elements.value];
  setTimeout(pick, 0, boxes[boxes.indexOf(box) + (box.closest(".below") ? 1 : -1)]);
});

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || !["Delete", "Backspace"].includes(event.key) || !event.target.matches(".pips input")) return;
  const none = event.target.form.querySelector(".none");
  none?.focus();
  pick(none);
});

function pick(box) {
  if (!box || box.checked) return;
  box.checked = true;
  for (const name of ["input", "change"]) box.dispatchEvent(new Event(name, { bubbles: true }));
}

// Caught on the way down, before the form saves itself.
document.addEventListener("change", (event) => {
  const { form, value } = event.target;
  if (!form?.dataset.caution || Number(value) > Number(form.dataset.atMost)) return;
  if (!confirm(form.dataset.caution)) form.reset();
}, true);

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

document.addEventListener("click", ({ target }) => target.id === "print" && print());

// Paper shows the folded sections too.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details.section:not([open])")];
  for (const section of folded) section.open = true;
});
addEventListener("afterprint", () => { for (const section of folded) section.open = false; });
