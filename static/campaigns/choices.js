// What someone has picked or typed is theirs until they send it, whatever an update redraws.
// Forms marked `data-saves` have their own way, in saving.js.
import { complain, isKept, refreshPreview, withdraw } from "../web/forms.js";

const FIELDS = "#live :is(textarea, select, input:not([type=hidden], [type=file], [type=password]))";
const isText = (field) => field.matches("textarea, input:not([type=radio], [type=checkbox])");
const ownerOf = (field) => field.form ?? field.closest("[data-panel]");

// By form and name: a checkbox is told apart by its value, and other namesakes by their order.
function fields() {
  const found = new Map();
  for (const field of document.querySelectorAll(FIELDS)) {
    if (!field.name || field.form?.matches("[data-saves]")) continue;
    const owner = ownerOf(field);
    const form = owner.getAttribute("id") ?? `${owner.closest("[id]").id} ${owner.getAttribute("hx-post")}`;
    let key = `${form} ${field.name} ${field.type === "checkbox" ? field.value : ""}`;
    while (field.type !== "radio" && found.has(key)) key += "+";
    found.set(key, [...(found.get(key) ?? []), field]);
  }
  return found;
}

const touched = new WeakSet();
document.addEventListener("input", ({ target }) => {
  touched.add(target);
  if (lost?.name === target.name) withdraw(lost.message);
  if (target.dataset.gone === undefined) return;
  delete target.dataset.gone;
  target.setCustomValidity("");
  target.querySelector("option[data-gone]")?.remove();
}, true);

// A select's default that was in sight stays when the server's default moves, but is still no choice.
const lingering = new WeakMap();
const defaultOf = (select) => select.querySelector("[selected]") ?? select.options[0];

function isChosen(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (isText(field)) return field.value !== field.defaultValue;
  if (field.validity.valueMissing) return touched.has(field);
  if (touched.has(field) || field.dataset.gone !== undefined) return true;
  return field.selectedIndex >= 0 && !defaultOf(field).selected && lingering.get(field) !== field.value;
}

// Whom one speaks as, or aims at, doesn't change before one's eyes.
const isSeenDefault = (field) => field.options && !field.querySelector("[selected]") && field.value && field.checkVisibility();

function foldsAround(field) {
  const fold = field.parentElement.closest("details");
  return fold ? [fold, ...foldsAround(fold)] : [];
}

const labelOf = (radio) => (radio.labels[0]?.querySelector("span")?.firstChild ?? radio.labels[0] ?? radio).textContent.trim();

function choiceIn(group) {
  const [field] = group;
  if (field.type === "radio") {
    const picked = group.find((each) => each.checked);
    if (!picked) return group.some((each) => each.defaultChecked) ? { radio: null } : null;
    // A default that nobody can see has not been chosen.
    if (!touched.has(picked) && picked.defaultChecked && !picked.checkVisibility()) return null;
    return { radio: picked.hasAttribute("value") ? picked.value : labelOf(picked), label: labelOf(picked) };
  }
  if (!isChosen(field)) return isSeenDefault(field) ? { value: field.value, onlySeen: true } : null;
  if (field.type === "checkbox") return { checked: field.checked };
  const label = field.selectedOptions?.[0]?.dataset.gone ?? field.selectedOptions?.[0]?.text;
  return { value: field.value, label };
}

const noLonger = (label) => `“${label}” is no longer a choice. Pick another.`;
let lost;

function tellOfLoss({ name }, label, value) {
  lost = { name, value, message: noLonger(label) };
  complain(lost.message);
}

function restore(group, choice) {
  const [field] = group;
  if (field.type === "radio") {
    const picked = group.find((each) => (each.hasAttribute("value") ? each.value : labelOf(each)) === choice.radio);
    for (const each of group) each.checked = each === picked;
    if (!picked && choice.radio !== null) tellOfLoss(field, choice.label, choice.radio);
  } else if (field.type === "checkbox") {
    field.checked = choice.checked;
  } else if (field.options && ![...field.options].some((each) => each.value === choice.value && !each.dataset.gone)) {
    keepAsGone(field, choice);
  } else {
    if (field.value !== choice.value) field.value = choice.value;
    if (field.options) field.setCustomValidity("");
  }
}

// An update rewrites options where they stand, which would leave the same place picked.
function followDefault(select, seen) {
  const stays = seen && select.checkVisibility() && [...select.options].find((each) => each.value === seen.value);
  const option = stays || defaultOf(select);
  if (!option) return;
  option.selected = true;
  if (option === defaultOf(select)) lingering.delete(select);
  else lingering.set(select, option.value);
}

// Falling back on the first option would turn a whisper into talk for everyone.
function keepAsGone(select, { value, label }) {
  if (!select.validity.customError) tellOfLoss(select, label, value);
  select.querySelector("option[data-gone]")?.remove();
  const option = new Option(`${label} (gone)`, value, false, true);
  option.dataset.gone = label;
  select.append(option);
  select.dataset.gone = "";
  select.setCustomValidity(noLonger(label));
}

// It outlives its form, which may come back, as a move does after somebody has stepped in.
const kept = new Map();
let typing;
let wasThere = new Set();
const unchosen = new Map();

function forget(form) {
  for (const [key, [field]] of fields()) {
    if (field.form === form) kept.delete(key);
  }
}

document.addEventListener("reset", ({ target }) => {
  for (const field of target.elements) {
    if (!isKept(field)) touched.delete(field);
  }
}, true);

let justSent;
document.body.addEventListener("moved", ({ detail }) => { justSent = detail.source; });

document.body.addEventListener("updating", ({ detail }) => {
  const source = detail.source ?? justSent;
  const active = document.activeElement;
  typing = justSent = null;
  wasThere = new Set(document.querySelectorAll(`${FIELDS}, .live-odds`));
  unchosen.clear();
  for (const [key, group] of fields()) {
    const choice = choiceIn(group);
    if (choice && !choice.onlySeen) kept.set(key, { ...choice, open: foldsAround(group[0]).map((each) => each.open) });
    else kept.delete(key);
    if (group[0].options && !kept.has(key)) unchosen.set(key, { seen: choice, drawn: group[0].innerHTML, stood: lingering.has(group[0]) });
    if (group[0] === active && isText(active) && active.form !== source) typing = { key, field: active, at: active.selectionStart };
  }
  // What was sent is stored now, so the form goes back to showing what is stored.
  if (source?.matches("form:not([data-reset])")) forget(source);
});

const aside = document.getElementById("set-aside");
const asideField = aside.querySelector("input");
let asideKey;

document.body.addEventListener("updated", () => {
  const now = fields();
  for (const [key, group] of now) {
    const offered = group.flatMap((field) => [...(field.options ?? [field])]).filter((each) => !each.dataset.gone);
    if (lost?.name === group[0].name && offered.some((each) => each.value === lost.value)) withdraw(lost.message);
    const before = group[0].options && unchosen.get(key);
    if (before && (before.stood || before.drawn !== group[0].innerHTML)) followDefault(group[0], before.seen);
    if (!kept.has(key)) continue;
    restore(group, kept.get(key));
    if (group[0].type !== "radio") bringBack(group[0], kept.get(key));
  }
  if (typing && typing.field !== document.activeElement) resume(now.get(typing.key)?.[0]);
  else if (!aside.hidden && now.has(asideKey)) takeBack(now.get(asideKey)[0]);
});

function unfold(field, wereOpen = []) {
  foldsAround(field).forEach((fold, depth) => { fold.open ||= wereOpen[depth] ?? true; });
}

// What is drawn anew knows nothing of the choice: it must be folded as it was, and count in the odds.
function bringBack(field, { open }) {
  const odds = field.form?.querySelector(".live-odds");
  if (odds && !wasThere.has(odds)) odds.dispatchEvent(new Event("preview"));
  if (wasThere.has(field)) return;
  unfold(field, open);
  refreshPreview(field.form);
}

function focus(field, at) {
  unfold(field);
  field.focus({ preventScroll: true });
  if (at != null && field.selectionStart != null) field.setSelectionRange(at, at);
}

// With nowhere to go, the next letters would act as keys.
function resume(field) {
  if (field) return focus(field, typing.at);
  if (!kept.has(typing.key)) return;
  asideKey = typing.key;
  asideField.value = typing.field.value;
  aside.hidden = false;
  focus(asideField, typing.at);
}

function takeBack(field) {
  const stillTyping = document.activeElement === asideField;
  const at = asideField.selectionStart;
  aside.hidden = true;
  if (!stillTyping) return;
  const way = field.closest(".way")?.querySelector(".chip input");
  if (way) way.checked = true;
  focus(field, at);
}

asideField.addEventListener("input", () => kept.set(asideKey, { value: asideField.value }));
aside.querySelector("button").addEventListener("click", () => { aside.hidden = true; });
