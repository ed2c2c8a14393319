// A chosen file is read in place of the pasted text, until it is cleared.

const form = () => document.getElementById("bringing");

function showFile() {
  const { file, text } = form().elements;
  const chosen = file.files.length > 0;
  form().querySelector("[data-clear-file]").hidden = !chosen;
  text.disabled = chosen;
}

const changed = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

document.addEventListener("input", ({ target }) => target.type === "file" && showFile());
addEventListener("pageshow", showFile);

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-clear-file]")) {
    const { file } = form().elements;
    file.value = "";
    file.focus();
    changed(file);
  }
  const all = target.closest("[data-tick-all]")?.dataset.tickAll;
  if (!all) return;
  const boxes = [...form().querySelectorAll(`[type=checkbox][name$=".${all}"]`)];
  for (const box of boxes) box.checked = true;
  changed(boxes[0]);
});
