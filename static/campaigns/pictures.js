// A field marked `data-pictures` takes pictures: pasted, dropped, or picked with a button whose
// `data-picture-for` names it. A text gets their Markdown. A hidden field gets the id of one, and
// its form is sent.
import { complain, csrfToken } from "../web/forms.js";

const LARGEST = 20 * 1024 * 1024;
const sending = new Map(); // By each upload's row: the form that waits for it.
// Outside the live page, so that no update touches it.
const tray = document.body.appendChild(Object.assign(document.createElement("div"), { className: "uploads" }));

function fieldAt(target) {
  const named = target.closest?.("[data-picture-for]")?.dataset.pictureFor;
  if (named) return document.getElementById(named);
  return target.closest?.("[data-pictures]") ?? target.closest?.("form")?.querySelector("[data-pictures]");
}

function progressRow(file, cancel) {
  const [row, label, words, bar, button] = ["div", "label", "span", "progress", "button"].map((tag) => document.createElement(tag));
  row.className = "panel row";
  label.className = "grow";
  words.textContent = `Sending ${file.name}`;
  Object.assign(button, { type: "button", className: "quiet", textContent: "Cancel", onclick: cancel });
  label.append(words, bar);
  row.append(label, button);
  return { row: tray.appendChild(row), words, bar };
}

// Gives the picture's id, or nothing once it has said why not. Only XMLHttpRequest tells of progress.
function upload(file, form) {
  if (file.size > LARGEST) return complain(`${file.name} is ${Math.ceil(file.size / 2 ** 20)} MB, and a picture may be at most 20 MB.`);
  const request = new XMLHttpRequest();
  const { row, words, bar } = progressRow(file, () => request.abort());
  sending.set(row, form);
  request.open("POST", document.getElementById("live").dataset.upload);
  request.responseType = "json";
  for (const header of Object.entries({ "X-CSRFToken": csrfToken(), "HX-Request": "true", "Content-Type": "application/octet-stream" })) {
    request.setRequestHeader(...header);
  }
  request.upload.onprogress = ({ loaded, total }) => { bar.value = loaded / (total || 1); };
  request.upload.onload = () => {
    bar.removeAttribute("value");
    words.textContent = `Preparing ${file.name}`;
  };
  request.onerror = () => complain(`${file.name} didn't reach the table. Try again.`);
  request.onload = () => {
    const { status, response } = request;
    if (status !== 201) complain(`${file.name}: ${response?.detail ?? `The server answered ${status}.`}`, { signIn: status === 401 });
  };
  return new Promise((resolve) => {
    request.onloadend = () => {
      sending.delete(row);
      row.remove();
      resolve(request.response?.id);
    };
    request.send(file);
  });
}

// The file's name is left out, as it may give a secret away.
function insert(field, id) {
  const at = field.selectionEnd, gap = field.matches("textarea") ? "\n" : " ";
  const lead = at && !/\s/.test(field.value[at - 1]) ? gap : "";
  field.setRangeText(`${lead}![picture](picture:${id})${gap}`, at, at, "end");
  for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
  // Whoever has moved on to another field keeps their place.
  if (!document.activeElement.matches("input, textarea, select")) field.focus();
}

async function add(field, files) {
  const single = field.type === "hidden";
  for (const file of single ? files.slice(0, 1) : files) {
    const id = await upload(file, field.form);
    if (!id) return;
    const present = field.isConnected ? field : document.getElementById(field.id);
    if (!present) return complain("The picture arrived, but its place has gone from the page. It is under Settings, in Pictures.");
    document.getElementById("announcer").textContent = "The picture is added.";
    if (single) {
      present.value = id;
      present.form.requestSubmit();
    } else insert(present, id);
  }
}

document.addEventListener("click", ({ target }) => {
  const field = target.closest("button[data-picture-for]") && fieldAt(target);
  if (!field) return;
  const picker = Object.assign(document.createElement("input"), { type: "file", accept: "image/jpeg,image/png,image/webp,image/gif", multiple: field.type !== "hidden" });
  picker.onchange = () => add(field, [...picker.files]);
  picker.click();
});

// The text keeps the focus, without which a phone's talk box hides this button in mid-tap.
document.addEventListener("mousedown", (event) => event.target.closest?.("[data-picture-for]") && event.preventDefault());

document.addEventListener("paste", (event) => {
  const { target, clipboardData: { files, types } } = event;
  // A word processor offers a picture of the text that was copied, beside the text.
  if (!files.length || !target.matches?.("[data-pictures]") || (types.includes("text/plain") && types.includes("text/html"))) return;
  event.preventDefault();
  add(target, [...files]);
});

let over;
function mark(field) {
  over?.removeAttribute("data-dropping");
  over = field?.type === "hidden" ? field.form : field;
  over?.setAttribute("data-dropping", "");
}

for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files") || event.target.matches?.("[type=file]")) return;
    // A near miss must not open the file in place of the page, and of what is typed in it.
    event.preventDefault();
    const field = fieldAt(event.target);
    mark(name === "dragover" ? field : null);
    if (name === "dragover") event.dataTransfer.dropEffect = field ? "copy" : "none";
    else if (field) add(field, [...event.dataTransfer.files]);
  });
}
document.addEventListener("dragleave", () => mark(null));

addEventListener("submit", (event) => {
  if (event.target.matches("[data-saves]") || ![...sending.values()].includes(event.target)) return;
  event.preventDefault();
  event.stopPropagation();
  complain("A picture is still on its way. Send this once it is in the text.");
}, true);
addEventListener("beforeunload", (event) => sending.size && event.preventDefault());

// A portrait that can't be fetched gives way to its initials.
addEventListener("error", ({ target }) => target.matches?.(".portrait img") && target.remove(), true);
