// Reading and writing posts: the first unread one, late drafts, previews, and a post's tools.

import "../web/forms.js";
import { discard, isBlank, restore, save } from "./drafts.js";
import { resumeSending } from "./landed.js";
import "./mentions.js";
import "./quoting.js";

const composer = document.getElementById("composer");
const late = document.getElementById("late");
const round = late?.querySelector("input");

const readRoll = (form) => form.querySelector(".typed-reading")?.dispatchEvent(new Event("preview"));

let traitsOf = composer?.elements.character.value;

function fetchTraits() {
  traitsOf = composer.elements.character.value;
  document.getElementById("composer-chips").dispatchEvent(new Event("speaker"));
}

// A draft belongs to the round that it was begun in, whatever happens while it is written.
function noteRound() {
  if (!composer) return;
  if (isBlank(composer)) round.value = composer.dataset.round;
  late.hidden = round.value === composer.dataset.round;
  for (const notice of document.querySelectorAll(".tool > .notice.late")) {
    notice.hidden = Number(notice.parentElement.elements.round.value) >= Number(composer.dataset.round);
  }
  // After an outcome is undone. It keeps its round, so it isn't late if the outcome is told again.
  late.classList.toggle("early", Number(round.value) > Number(composer.dataset.round));
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-this-round]")) return;
  target.form.elements.round.value = composer.dataset.round;
  save(target.form);
  noteRound();
  target.form.elements.text.focus();
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.draft) return;
  if (target.name === "text") target.form.querySelector(".rendered").replaceChildren();
  // Typing a roll starts afresh: it doesn't add to the traits that the form opened with.
  if (target.name === "roll.typed") {
    for (const chip of target.form.querySelectorAll("[name='roll.traits[]'][checked]")) chip.checked = !target.value;
  }
  if (target.id === "composer-as") fetchTraits();
  else if (target.closest(".roll-form")) readRoll(target.form);
  noteRound();
});

document.addEventListener("reset", ({ target: form }) => {
  for (const preview of form.querySelectorAll(".rendered, .typed-reading")) preview.replaceChildren();
  if (form === composer && form.elements.character.selectedIndex > 0) setTimeout(fetchTraits);
});

document.addEventListener("keydown", (event) => {
  const { form } = event.target;
  if (event.key !== "Enter" || event.isComposing || !form?.dataset.draft) return;
  if (event.ctrlKey || event.metaKey) form.requestSubmit();
  // Enter in a roll's box would send a post that is half written.
  else if (!(form.matches(".composer") && event.target.matches("input"))) return;
  event.preventDefault();
});

function closeTool(slot) {
  slot.replaceChildren();
  slot.parentElement.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const cancel = event.target.closest("[data-cancel]");
  if (!cancel) return;
  if (cancel.closest("form")) discard(cancel.closest("form"));
  if (!cancel.closest(".slot")) return;
  event.preventDefault();
  closeTool(cancel.closest(".slot"));
});

function resume(form) {
  restore(form);
  if (!isBlank(form) || form.elements._opened || form.elements._plan) readRoll(form);
}

// Two forms of one post, or two that ask for a roll, would share their ids.
function opened(slot) {
  const form = slot.querySelector("form");
  for (const twin of form ? document.querySelectorAll(`.slot #${form.id}`) : []) {
    if (twin !== form) twin.closest(".slot").replaceChildren();
  }
  if (form) slot.parentElement.querySelector(".slot > .more")?.remove();
  if (form?.dataset.draft) resume(form);
  const typed = matchMedia("(pointer: fine)").matches && slot.querySelector("#start-call-text");
  (typed || slot.querySelector(".more :is(a, button)"))?.focus({ preventScroll: true });
  slot.scrollIntoView({ block: "nearest" });
}

// A second tap on a form's link goes back to the form as it was left.
document.addEventListener("htmx:before:request", (event) => {
  const link = event.detail.ctx.sourceElement;
  const slot = link.matches("a[hx-target$='-call']") && document.querySelector(link.getAttribute("hx-target"));
  if (!slot?.firstElementChild) return;
  event.preventDefault();
  opened(slot);
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const source = ctx.sourceElement;
  if (!(ctx.response?.status < 300)) return;
  if (ctx.request.method === "POST" && source.matches(".slot form, .slot .more button")) closeTool(source.closest(".slot"));
  if (source.matches("a[hx-target^='#slot-']")) opened(document.querySelector(source.getAttribute("hx-target")));
  if (source.id === "composer-chips") {
    restore(composer);
    readRoll(composer);
  }
  noteRound();
});

document.body.addEventListener("updated", () => {
  noteRound();
  // A new character takes the place of a dead one. Other listeners settle the choice first.
  setTimeout(() => composer && composer.elements.character.value !== traitsOf && fetchTraits());
});

document.addEventListener("landed", ({ detail: { source } }) => {
  if (source.matches(".slot form")) closeTool(source.closest(".slot"));
  setTimeout(noteRound);
});

for (const form of document.querySelectorAll("form[data-draft]")) {
  restore(form);
  if (!isBlank(form)) resumeSending(form);
}
noteRound();

function catchUp() {
  if (composer?.elements.character.selectedIndex > 0) fetchTraits();
  else if (composer && !isBlank(composer)) readRoll(composer);
  for (const attempt of document.querySelectorAll(".attempt")) readRoll(attempt);
}
// htmx may start before this module runs, or after the page has loaded.
if (document.querySelector("[data-htmx-powered]")) catchUp();
else document.addEventListener("htmx:after:process", catchUp, { once: true });

const arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (arrived && !location.hash && !location.search) document.getElementById("unread")?.scrollIntoView();

// A deadline passes without an event. The server's clock decides, so the page asks until it agrees.
setInterval(() => {
  const due = Date.parse(document.querySelector("time[data-ahead]")?.dateTime);
  if (due <= Date.now() && !document.hidden) document.body.dispatchEvent(new Event("changed"));
}, 10_000);
