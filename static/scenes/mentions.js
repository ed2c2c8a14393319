// After an @, the names that a form lists in `data-names` are offered under its box.

const MOST = 6;
const plain = (name) => name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const begun = (box) => box.value.slice(0, box.selectionStart).match(/(?:^|[\s(“"])@([^\s@]*)$/)?.[1];

const offers = Object.assign(document.createElement("div"), { className: "row tight names" });
offers.setAttribute("role", "group");
offers.setAttribute("aria-label", "Mention");

function offer(box, name) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: `@${name}` });
  button.addEventListener("click", () => {
    box.setRangeText(`${name} `, box.selectionStart - (begun(box) ?? "").length, box.selectionStart, "end");
    box.focus();
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return button;
}

document.addEventListener("input", ({ target: box }) => {
  if (!box.matches("form[data-names] textarea:not([name=_plans_text])")) return;
  const typed = begun(box);
  const names = box.form.dataset.names.split(" ").filter((name) => name && typed !== undefined && plain(name).startsWith(plain(typed)));
  offers.replaceChildren(...names.slice(0, MOST).map((name) => offer(box, name)));
  if (names.length) box.after(offers);
  else offers.remove();
});

document.addEventListener("reset", () => offers.remove());
