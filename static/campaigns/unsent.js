// What is typed in the talk box and not yet sent outlasts a reload, or a look at another page.
import { askAfter } from "../web/sending.js";
import { tab } from "../web/storage.js";

const CHOICES = ["text", "whisper_to", "speaker", "character", "roll.character", "roll.faces", "roll.hidden_difficulty"];
const resumed = new WeakSet();
const box = () => document.getElementById("chat");
const key = () => `unsent/${box().dataset.unsent}`;
const fields = () => CHOICES.map((name) => box().elements[name]).filter(Boolean);
const part = (field) => (field.type === "checkbox" ? "checked" : "value");
let sending; // The last that went, which may have arrived though no answer came.

function save() {
  const choices = Object.fromEntries(fields().map((field) => [field.name, field[part(field)]]));
  if (choices.text) return tab.write(key(), { choices, sending });
  sending = undefined;
  tab.remove(key());
}

function resume() {
  if (!box() || resumed.has(box())) return;
  resumed.add(box());
  const { text, whisper_to: to } = box().elements;
  const unsent = tab.read(key());
  const offered = (field) => !field.options || [...field.options].some((each) => each.value === unsent.choices[field.name]);
  // A whisper to someone who has left must not come back as talk to everyone.
  if (!unsent?.choices || text.value || !offered(to)) return;
  for (const field of fields().filter(offered)) field[part(field)] = unsent.choices[field.name] ?? "";
  ({ sending } = unsent);
  if (sending) askAfter({ key: sending.key, source: box(), sent: new URLSearchParams(sending.body), resumed: true });
  for (const field of [to, text]) field.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (!ctx.sending || ctx.sourceElement !== box()) return;
  sending = { key: ctx.sending.key, body: String(new URLSearchParams(ctx.request.body)) };
  save();
});
document.addEventListener("input", ({ target }) => target.closest("#chat") && save());
document.addEventListener("reset", ({ target }) => {
  if (target !== box()) return;
  sending = undefined;
  setTimeout(save);
});
document.body.addEventListener("updated", resume);
setTimeout(resume);
