// A long text that saves itself is sent with the text that its edit started from, so that the
// server can merge it with what someone else has saved since.

const origins = new WeakMap(); // By field: that text, and the saves since that got no answer.
const LONG_TEXT = "form[data-saves] textarea";

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const { body } = ctx.request;
  ctx.texts = [...(ctx.sourceElement.elements ?? [])].filter((field) => field.matches(LONG_TEXT)).map((field) => {
    if (!origins.has(field)) origins.set(field, { text: field.defaultValue, unanswered: [] });
    const origin = origins.get(field);
    const { name, value } = field;
    const earlier = origin.unanswered;
    // A save that waited its turn was filled in before the last answer, which may have merged.
    body.set(name, value);
    body.set(`_from.${name}`, origin.text);
    for (const text of earlier) body.append(`_unanswered.${name}`, text);
    // Of a long run without answers, it is the first or the last that got through.
    origin.unanswered = [...new Set([...earlier.slice(0, 1), ...earlier.slice(-1), value])];
    return { origin, value, earlier };
  });
});

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  for (const { origin, value, earlier } of ctx.texts ?? []) {
    if (ctx.response.status < 400) Object.assign(origin, { text: value, unanswered: [] });
    else if (ctx.response.status < 500) origin.unanswered = earlier;
  }
}, true);

// Where a place in the text is after a change: beside the words that led up to it.
function follow(place, before, after) {
  if (after.startsWith(before.slice(0, place))) return place;
  if (after.endsWith(before.slice(place)) && place < before.length) return after.length - (before.length - place);
  for (let reach = 40; reach > 0; reach -= 4) {
    const lead = before.slice(Math.max(0, place - reach), place);
    const found = after.lastIndexOf(lead);
    if (found >= 0) return found + lead.length;
  }
  return Math.min(place, after.length);
}

// Brings a field with nothing unsaved to what is stored, where its next edit starts.
export function showStored(field, stored) {
  if (!field.matches(LONG_TEXT)) return;
  origins.delete(field);
  const { value, selectionStart, selectionEnd } = field;
  const text = stored.defaultValue;
  field.defaultValue = text;
  if (value === text) return;
  field.value = text;
  field.setSelectionRange(follow(selectionStart, value, text), follow(selectionEnd, value, text));
}
