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

function fill(tray, values) {
  clear(tray);
  for (const field of tray.elements) {
    const value = values[field.name.replace(/\[.*/, "")];
    if (value === undefined || field.type === "hidden") continue;
    if (field.type === "checkbox") field.checked = Array.isArray(value) ? value.includes(field.value) : value;
    else field.value = value ?? "";
  }
  refreshPreview(tray);
}

// Paper shows the folded sections too.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details.section:not([open])")];
  for (const section of folded) section.open = true;
});
addEventListener("afterprint", () => { for (const section of folded) section.open = false; });
