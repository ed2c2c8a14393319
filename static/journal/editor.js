// Writing a page: its draft, and the buttons that add a link or a GM block. Also the talk box's Enter.
import { discard, isBlank, restore } from "../scenes/drafts.js";

const DRAFTED = ".page-editor, #end-evening";

export function resumeDrafts(within) {
  for (const form of within.querySelectorAll(DRAFTED)) {
    const start = form.elements.edited_from;
    const stored = start?.value;
    restore(form);
    form.querySelector(".resumed").hidden = isBlank(form);
    // A draft that has only a new title starts from the text that is in its box now.
    const { text } = form.elements;
    if (start && text.value === text.defaultValue) start.value = stored;
  }
}

function surround(field, before, after) {
  const { selectionStart: start, selectionEnd: end, value } = field;
  field.focus();
  field.setRangeText(before + value.slice(start, end) + after, start, end);
  field.setSelectionRange(start + before.length, end + before.length);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

const ADDS = {
  link: (field) => surround(field, "[[", "]]"),
  secret(field) {
    const { selectionStart: start, selectionEnd: end, value } = field;
    const ownLine = (neighbour) => (neighbour && neighbour !== "\n" ? "\n" : "");
    surround(field, `${ownLine(value[start - 1])}:::gm\n`, `\n:::${ownLine(value[end])}`);
  },
};

document.addEventListener("click", ({ target }) => {
  const form = target.closest(DRAFTED);
  if (form && target.matches("[data-drops]")) discard(form);
  else if (form && target.dataset.adds) ADDS[target.dataset.adds](form.elements.text);
}, true);

document.addEventListener("input", ({ target }) => {
  if (target.matches(".page-editor textarea")) target.form.querySelector(".rendered").replaceChildren();
});

// Its answer was lost, but it was saved.
document.addEventListener("landed", ({ detail: { source, sent } }) => {
  if (source.matches(".page-editor") && sent.get("text").replaceAll("\r\n", "\n") === source.elements.text.value) discard(source);
});

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, shiftKey } = event;
  if (key !== "Enter" || event.isComposing || event.defaultPrevented) return;
  if (target.matches(".talk-text") ? shiftKey : !(target.closest(".page-editor") && (ctrlKey || metaKey))) return;
  event.preventDefault();
  if (!event.repeat) target.form.requestSubmit();
});

resumeDrafts(document);
