// A form marked `data-draft` keeps what is typed in this browser, until the server has taken it.
import { isKept } from "../web/forms.js";
import { device } from "../web/storage.js";

const keyOf = (form) => `draft/${form.dataset.draft}`;
const ticks = (field) => field.type === "checkbox";
const nameOf = (field) => (ticks(field) ? `${field.name}=${field.value}` : field.name);
const valueOf = (field) => (ticks(field) ? field.checked : field.value);
const fieldsOf = (form) => [...form.querySelectorAll("textarea, select, input:not([type=hidden]), [data-drafted]")];

function touched(field) {
  if (field.options) return field.selectedIndex > 0 && !field.selectedOptions[0].defaultSelected;
  return valueOf(field) !== (ticks(field) ? field.defaultChecked : field.defaultValue);
}

export const isBlank = (form) => !fieldsOf(form).some((field) => !field.options && touched(field));

export const discard = (form) => device.remove(keyOf(form));

export function save(form) {
  // A choice is kept even if untouched: the list of who might read an aside can change.
  const drafted = (field) => touched(field) || field.matches("select, [data-drafted]");
  // With nothing written, a secret speaker stays, or the next visit's post would be public.
  const standing = (field) => field.options && isKept(field);
  const kept = fieldsOf(form).filter(isBlank(form) ? standing : drafted);
  if (!kept.length) return discard(form);
  const draft = Object.fromEntries(kept.map((field) => [nameOf(field), valueOf(field)]));
  device.write(keyOf(form), draft);
}

export function restore(form) {
  const draft = device.read(keyOf(form)) ?? {};
  for (const field of fieldsOf(form)) {
    const value = draft[nameOf(field)];
    if (value === undefined) continue;
    field[ticks(field) ? "checked" : "value"] = value;
    if (!touched(field)) continue;
    for (let part = field; (part = part.parentElement.closest("details")); ) part.open = true;
  }
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.dataset.draft) save(form);
});

// This runs after forms.js has cleared the form, which leaves whatever was typed since sending.
document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const form = ctx.sourceElement;
  if (!form.dataset.draft || ctx.response.status >= 400) return;
  if (form.matches("[data-reset]")) save(form);
  else discard(form);
});
