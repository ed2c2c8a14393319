// A "Done" link leaves only once what was typed is saved: in forms that save themselves, and in
// those marked `data-adds`, which would otherwise wait for their own button.

const unsaved = new Set();
let destination = null;

const holdsText = (form) => [...form.elements].some((field) => field.selectionStart != null && field.value !== field.defaultValue);
// A form to add something that was emptied, or folded away, has been given up.
const meant = (form) => form.isConnected && (form.matches("[data-saves]") || (form.checkVisibility() && holdsText(form)));
// Without what a long text is sent with for merging.
const fieldsOf = (body) => String(new URLSearchParams([...body].filter(([name]) => !/^_(from|unanswered)\./.test(name))));
const waiting = () => [...unsaved].filter(meant);

document.addEventListener("input", ({ target: { form } }) => {
  destination = null;
  if (form?.matches("[data-saves], [data-adds]")) unsaved.add(form);
});
document.addEventListener("reset", ({ target }) => target.matches("[data-saves]") && unsaved.delete(target));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.done");
  const forms = link ? waiting() : [];
  if (!forms.length) return;
  event.preventDefault();
  for (const form of forms) form.closest("details")?.setAttribute("open", "");
  if (!forms.every((form) => form.reportValidity())) return;
  destination = link.href;
  for (const form of forms) form.requestSubmit();
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const form = ctx.sourceElement;
  if (ctx.request.method !== "POST") return;
  if (!(ctx.response?.status < 400)) destination = null;
  else if (unsaved.has(form) && fieldsOf(ctx.request.body) === String(new URLSearchParams(new FormData(form)))) unsaved.delete(form);
  if (!destination || waiting().length) return;
  location.assign(destination);
  destination = null; // Or the answer to a queued save would start the page's load again.
});
