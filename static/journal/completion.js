// After `[[` in any long text, a list of the pages and characters that fit what is typed.

const { targets } = document.getElementById("journal-pane").dataset;
const landmark = document.body.appendChild(Object.assign(document.createElement("aside"), { ariaLabel: "Suggested links" }));
const list = landmark.appendChild(Object.assign(document.createElement("ul"), { id: "completions", className: "panel completions", hidden: true }));
list.setAttribute("role", "listbox");
list.setAttribute("aria-label", "Link to");

let field, chosen = 0, asked = 0, timer;
const begun = (box) => /\[\[([^[\]|\n]{0,200})$/.exec(box.value.slice(Math.max(0, box.selectionEnd - 202), box.selectionEnd))?.[1];

function hide() {
  asked += 1;
  list.hidden = true;
  field?.removeAttribute("aria-activedescendant");
  field?.removeAttribute("aria-controls");
}

function choose(place) {
  chosen = (place + list.children.length) % list.children.length;
  [...list.children].forEach((each, at) => each.setAttribute("aria-selected", at === chosen));
  field.setAttribute("aria-controls", list.id);
  field.setAttribute("aria-activedescendant", list.children[chosen].id);
  list.children[chosen].scrollIntoView({ block: "nearest" });
}

// A textarea doesn't say where its caret is, so a copy of it is measured.
function caretLine() {
  const [copy, mark] = ["div", "span"].map((tag) => document.createElement(tag));
  const style = getComputedStyle(field);
  for (const name of ["fontFamily", "fontSize", "lineHeight", "padding", "width"]) copy.style[name] = style[name];
  Object.assign(copy.style, { position: "fixed", visibility: "hidden", whiteSpace: "pre-wrap" });
  mark.textContent = "|";
  copy.append(field.value.slice(0, field.selectionEnd), mark);
  document.body.append(copy);
  const top = field.getBoundingClientRect().top + mark.offsetTop - field.scrollTop;
  const line = { top, bottom: top + mark.offsetHeight };
  copy.remove();
  return line;
}

function place() {
  const { top, bottom } = caretLine();
  const fits = bottom + list.offsetHeight < (visualViewport?.height ?? innerHeight) || top < list.offsetHeight;
  list.style.top = `${fits ? bottom + 6 : top - list.offsetHeight - 4}px`;
  list.style.left = `${Math.max(4, Math.min(field.getBoundingClientRect().left, innerWidth - list.offsetWidth - 4))}px`;
}

function option({ title, link, kind, folder, private: secret }, at) {
  const [item, note] = ["li", "small"].map((tag) => document.createElement(tag));
  item.id = `completion-${at}`;
  item.setAttribute("role", "option");
  item.dataset.link = link;
  note.textContent = [kind === "page" ? folder : kind, secret && "not known to all"].filter(Boolean).join(" · ");
  item.append(title, " ", note);
  return item;
}

async function suggest(typed) {
  const turn = ++asked;
  const answer = await fetch(`${targets}?${new URLSearchParams({ q: typed })}`, { headers: { "HX-Request": "true" } }).then((it) => it.json()).catch(() => ({}));
  if (turn !== asked) return;
  if (!answer.results?.length) return hide();
  list.replaceChildren(...answer.results.map(option));
  list.dataset.typed = typed;
  list.hidden = false;
  place();
  choose(0);
}

function take(item) {
  const typed = begun(field), end = field.selectionEnd;
  if (typed !== undefined) {
    const closing = field.value.startsWith("]]", end) ? 2 : 0;
    field.setRangeText(item.dataset.link, end - typed.length - 2, end + closing, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  hide();
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("textarea")) return;
  clearTimeout(timer);
  const typed = begun(target);
  if (typed === undefined) return hide();
  field = target;
  timer = setTimeout(suggest, 120, typed);
});

document.addEventListener("keydown", (event) => {
  if (list.hidden || event.target !== field || event.isComposing || event.ctrlKey || event.metaKey) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) choose(chosen + step);
  else if (event.key === "Escape") hide();
  else if (!["Enter", "Tab"].includes(event.key)) return;
  // A list that is behind the typing would put in something else.
  else if (list.dataset.typed === begun(field)) take(list.children[chosen]);
  else if (begun(field) === undefined) return hide();
  event.preventDefault();
  event.stopPropagation();
}, true);

// The field keeps the focus.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => target.closest("li") && take(target.closest("li")));
document.addEventListener("focusout", () => { clearTimeout(timer); hide(); });
addEventListener("scroll", () => list.hidden || place(), { capture: true, passive: true });
