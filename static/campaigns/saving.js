// Forms marked `data-saves` show a stored value and save it as it changes. A live update leaves
// one alone while it holds something unsaved, and otherwise brings it to what is stored.
import { showStored } from "./merging.js";

const edits = new WeakMap(); // By form: how many edits were made, and how many are saved.
const unsaved = (form) => edits.has(form) && edits.get(form).made > edits.get(form).saved;
const forms = () => [...document.querySelectorAll("form[data-saves]")];

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-saves]")) return;
  if (!edits.has(form)) edits.set(form, { made: 0, saved: 0 });
  edits.get(form).made += 1;
});

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  ctx.edits = edits.get(ctx.sourceElement)?.made;
});

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const form = ctx.sourceElement;
  // Refused text stays to be mended. A refused tap goes back to what is stored.
  if (!edits.has(form) || (ctx.response.status >= 400 && form.querySelector("textarea, input:not([type=hidden], [type=radio], [type=checkbox])"))) return;
  edits.get(form).saved = ctx.edits;
  if (ctx.response.status >= 400) form.reset();
}, true);

htmx.registerExtension("saving", {
  htmx_before_morph_node: (node, { newNode }) => {
    showStored(node, newNode);
    return !unsaved(node);
  },
});

document.body.addEventListener("updated", () => {
  for (const form of forms()) {
    // A save that was lost with the connection goes again, now that the server answers.
    if (unsaved(form) && edits.get(form).lost) form.requestSubmit();
    if (unsaved(form)) {
      // Its panel may have been passed over, so the next update must bring it again.
      form.closest("[data-panel]").dataset.panel = "";
      continue;
    }
    for (const box of form.querySelectorAll("[type=radio], [type=checkbox]")) box.checked = box.defaultChecked;
    for (const option of form.querySelectorAll("option[selected]")) option.selected = true;
  }
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const status = ctx.response?.status ?? 500;
  if (edits.has(ctx.sourceElement)) edits.get(ctx.sourceElement).lost = status >= 500 || status === 401;
});

// Text waits for a pause in typing, so leaving the page sends it at once.
document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (edits.has(ctx.sourceElement)) ctx.request.keepalive = String(ctx.request.body).length < 60_000;
});
addEventListener("pagehide", () => forms().filter(unsaved).forEach((form) => form.requestSubmit()));
addEventListener("beforeunload", (event) => {
  if (forms().some((form) => unsaved(form) && edits.get(form).lost)) event.preventDefault();
});

// Arrow keys pass over dots on the way to the one that is meant, so the save waits for a pause.
let arrowDown, passing, pause;
function arrive() {
  clearTimeout(pause);
  const dot = passing;
  passing = null;
  dot?.dispatchEvent(new Event("change", { bubbles: true }));
}
addEventListener("keydown", ({ key }) => {
  arrowDown = key.startsWith("Arrow");
  if (arrowDown) clearTimeout(pause);
  else arrive();
}, true);
addEventListener("change", (event) => {
  if (!(arrowDown && event.isTrusted && event.target.matches("[data-saves] [type=radio]"))) return;
  event.stopPropagation();
  passing = event.target;
}, true);
addEventListener("keyup", () => {
  arrowDown = false;
  clearTimeout(pause);
  if (passing) pause = setTimeout(arrive, 500);
});
addEventListener("pointerdown", arrive, true);
addEventListener("blur", arrive);
