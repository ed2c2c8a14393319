// The box for talk and rolls. What looks like a roll is read back as it is typed; talk never is.
const COMMAND = /^\s*[/!](r|roll|publicroll|pr|gmroll|gmr|gr|blindroll|broll|br)\s/i;
const BARE = /^\s*(\d*d\d|[\p{L} :]{1,40}\+)/iu;
const isRoll = (text) => text.length <= 400 && (COMMAND.test(text) || BARE.test(text));

function look() {
  const form = document.getElementById("chat");
  if (!form) return false;
  const { value } = form.elements.text;
  // On the body, as an update redraws the form.
  document.body.dataset.typing = COMMAND.test(value) ? "command" : isRoll(value) || value.includes("[[") ? "roll" : "talk";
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

// A sheet shows the table's log, and so follows all of its news, only if its reader asks.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("#sheet-log");
  if (!button) return;
  document.cookie = `sheet_log=${button.ariaPressed === "true" ? 0 : 1}; path=/; max-age=31536000; samesite=lax`;
  document.body.dispatchEvent(new Event("changed"));
});
