// The keyboard on a campaign's pages. Keys only reach controls that are on the page, so they do
// nothing that a tap can't.
import { device } from "../web/storage.js";

const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const FIELD = "textarea, select, input:not([type=radio], [type=checkbox])";
const keysOn = () => device.get("keys") !== "off";

function controlFor(key) {
  if (/^[1-9]$/.test(key)) return shown(".targets input, [data-number]")[key - 1];
  if (key !== "n") return shown(`[data-key="${CSS.escape(key)}"]`)[0];
  const ways = shown(".way > .chip input");
  return ways[(ways.findIndex((way) => way.checked) + 1) % ways.length];
}

function press(control) {
  if (control.matches("summary")) {
    control.parentElement.open = true;
    control.parentElement.querySelector("input:not([type=hidden]), select")?.focus();
  } else {
    control.focus();
    control.click();
  }
}

// After a slash, letters go to the control of that name. Any other key then acts on it.
const finder = document.getElementById("finder");
let sought = null;

function nameOf(control) {
  const name = control.getAttribute("aria-label") ?? (control.labels?.[0] ?? control).textContent;
  return name.toLowerCase().replace(/^[^\p{L}\p{N}]+/u, "");
}

function find(text) {
  sought = text;
  finder.hidden = text === null;
  finder.textContent = text || "Type a name…";
  finder.classList.remove("bad");
  if (!text) return;
  // Of a row of dots, the one that Tab would reach. The tabs come last, as their names are short.
  const skipped = (each) => each.type === "radio" && !each.checked && each.closest(".pips");
  const controls = ["main", "header.top"]
    .flatMap((part) => shown(`${part} :is(a, button, summary, select, textarea, input):not(:disabled)`))
    .filter((each) => !skipped(each));
  const found = controls.find((each) => nameOf(each).startsWith(text))
    ?? controls.find((each) => nameOf(each).includes(` ${text}`));
  finder.classList.toggle("bad", !found);
  found?.focus();
  found?.scrollIntoView({ block: "nearest" });
  if (found?.type === "number") found.select();
}

// Whether the finder takes this key. One that ends it must not act on a wrong guess, nor send a
// form from the field that it has only just reached.
function finding({ key, target, ctrlKey, metaKey }) {
  if (sought === null || key === "Shift") return false;
  const missed = finder.matches(".bad");
  if (key === "Backspace") find(sought.slice(0, -1));
  else if (/^\p{L}$/u.test(key) && !ctrlKey && !metaKey) find(sought + key.toLowerCase());
  else find(null);
  return sought !== null || missed || key === "Escape" || (target.matches(FIELD) && [" ", "Enter"].includes(key));
}

document.addEventListener("keydown", (event) => {
  if (finding(event)) return event.preventDefault();
  const typing = event.target.matches(FIELD);
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !keysOn()) return;
  const control = event.key.length === 1 && controlFor(event.key.toLowerCase());
  if (event.key === "/") find("");
  else if (event.key === "?") document.getElementById("keys").togglePopover();
  else if (control) press(control);
  else return;
  event.preventDefault();
});
document.addEventListener("pointerdown", () => find(null));

const keysBox = document.getElementById("keys-on");
keysBox.checked = keysOn();
keysBox.addEventListener("change", () => device.set("keys", keysBox.checked ? "on" : "off"));

// One's own move takes away the control that made it, so the focus goes on to the next.
// Somebody else's move never takes the focus.
let moved = false;
document.body.addEventListener("moved", () => { moved = true; });
document.body.addEventListener("updated", ({ detail: { source } }) => {
  const own = source || moved;
  moved = false;
  if (!own || document.activeElement !== document.body) return;
  (shown(".move-form input[data-next]")[0] ?? shown("[data-next]")[0])?.focus({ preventScroll: true });
});
