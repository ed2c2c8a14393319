// Who sees a roll. A choice lasts in this browser until another is tapped, and every button that
// rolls by it says so: `data-audience-of` holds the id of its `select[data-audience]`.
import { device } from "../web/storage.js";

const known = new WeakSet();
const tappedAfter = new Map(); // By a select's id: the roll that Again offered at its last tap.
const keyOf = (select) => `audience/${select.dataset.audience}`;
const lastRoll = () => document.getElementById("again")?.dataset;

// As the form's default, it outlasts Clear and the reset after a roll.
function choose(select, value) {
  if (![...select.options].some((option) => option.value === value)) return;
  for (const option of select.options) option.defaultSelected = option.value === value;
  select.value = value;
}

// Again is as secret as the roll that it repeats, unless a choice was tapped since that roll.
function optionFor(label) {
  const select = document.getElementById(label.dataset.audienceOf);
  if (!select) return null;
  const chosen = select.selectedOptions[0];
  if (!label.closest("#again") || tappedAfter.get(select.id) === lastRoll().roll) return chosen;
  const was = [...select.options].find((option) => option.value === lastRoll().visibility);
  return was?.index > chosen.index ? was : chosen;
}

function show() {
  for (const select of document.querySelectorAll("select[data-audience]")) {
    if (!known.has(select)) choose(select, device.get(keyOf(select)));
    known.add(select);
  }
  for (const label of document.querySelectorAll("[data-audience-of]")) {
    const short = optionFor(label)?.dataset.short;
    const text = short ? `${label.dataset.prefix ?? ""}${short}` : "";
    if (label.textContent !== text) label.textContent = text;
  }
}

document.addEventListener("change", ({ target: select }) => {
  if (!select.matches("select[data-audience]")) return;
  choose(select, select.value);
  tappedAfter.set(select.id, lastRoll()?.roll);
  if (select.value === "public") device.remove(keyOf(select));
  else device.set(keyOf(select), select.value);
  show();
});

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  const label = ctx.sourceElement.id === "again" && ctx.sourceElement.querySelector("[data-audience-of]");
  if (label) ctx.request.body.set("visibility", optionFor(label).value);
});

new MutationObserver(show).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-roll", "data-visibility"] });
// A restored draft or a step back sets a select without a word.
addEventListener("pageshow", () => setTimeout(show));
show();
