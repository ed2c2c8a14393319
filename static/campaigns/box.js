// The box for talk and rolls. What looks like a roll is read back as it is typed; talk never is.
import { complain } from "../web/forms.js";
import "./unsent.js";

const COMMAND = /^\s*[/!](r|roll|publicroll|pr|gmroll|gmr|gr|blindroll|broll|br)\s/i;
const WHISPER = /^\s*(!\[.*\)\s*)*[/!](w|whisper)\s/i;
const BARE = /^\s*(\d*d\d|[\p{L} :]{1,40}\+)/iu;
const isRoll = (text) => text.length <= 400 && (COMMAND.test(text) || BARE.test(text));

function look() {
  const form = document.getElementById("chat");
  if (!form) return false;
  const { value } = form.elements.text;
  // On the body, as an update redraws the form.
  document.body.dataset.typing = COMMAND.test(value) ? "command" : isRoll(value) || value.includes("[[") ? "roll" : "talk";
  document.body.toggleAttribute("data-whispering", WHISPER.test(value));
  if (!isRoll(value)) document.getElementById("typed-reading").replaceChildren();
  return isRoll(value);
}

function read({ target }) {
  if (target.closest("#chat") && look()) document.getElementById("typed-reading").dispatchEvent(new Event("preview"));
}

document.addEventListener("input", read);
document.addEventListener("reset", (event) => setTimeout(read, 0, event));
// The text may have become talk while the reading waited.
document.addEventListener("htmx:before:request", (event) => {
  if (event.detail.ctx.sourceElement.id === "typed-reading" && !look()) event.preventDefault();
});
document.addEventListener("htmx:after:swap", ({ detail }) => detail.ctx.sourceElement.id === "typed-reading" && look());
look();

// The box folds as it loses the focus, which would move a button between its press and release.
addEventListener("mousedown", () => document.body.toggleAttribute("data-leaving-box", Boolean(document.activeElement?.closest("#chat"))), true);
addEventListener("mouseup", () => setTimeout(() => document.body.removeAttribute("data-leaving-box")), true);

// A sheet shows the table's log, and so follows all of its news, only if its reader asks.
function showLog(shown) {
  document.cookie = `sheet_log=${Number(shown)}; path=/; max-age=31536000; samesite=lax`;
  document.body.dispatchEvent(new Event("changed"));
}

function set(field, value) {
  field.value = value;
  for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
}

// To the whisper's sender or, from the sender, to whom it went. On a sheet the box comes later.
let replying;
function reply() {
  const to = document.getElementById("chat-to");
  if (!replying || !to) return;
  const { sender, words } = replying;
  const others = [...to.options].filter((each) => each.value);
  const reader = others.find((each) => each.dataset.name === sender) ?? others.find((each) => words.startsWith(`To ${each.dataset.name}:`));
  replying = null;
  if (!reader) return complain("They are no longer at this table.");
  // A name that the GM has used with one player may be a secret from the next.
  const speaker = document.querySelector("input#chat-as");
  if (speaker && to.value !== reader.value) set(speaker, "");
  set(to, reader.value);
  document.getElementById("chat-text").focus();
}

document.body.addEventListener("updated", reply);
document.addEventListener("click", ({ target }) => {
  const toggle = target.closest("#sheet-log");
  if (toggle) showLog(toggle.ariaPressed !== "true");
  if (!target.matches("[data-replies]")) return;
  replying = { sender: target.dataset.replies, words: target.closest(".card").querySelector(".story").textContent.trim() };
  if (document.getElementById("chat")) reply();
  else showLog(true);
});
