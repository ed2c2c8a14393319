// Ticking a kind of foe puts the caret where its count or its name goes.
document.addEventListener("change", ({ target }) => {
  if (!target.checked || !target.closest(".foes")) return;
  const next = target.closest(".foe")?.querySelector("[type=number]") ?? (target.name === "_new" && target.form._new_name);
  if (!next) return;
  next.focus();
  next.select();
});

// What belongs to an unticked kind is out of sight, where a browser refuses a wrong value in silence.
function heedTicks(form) {
  for (const foe of form.querySelectorAll(".foe")) foe.querySelector("[type=number]").disabled = !foe.querySelector(".chip :checked");
  for (const field of form.querySelectorAll(".foes .stat-block [name]")) field.disabled = !form._new.checked;
}
document.addEventListener("click", ({ target }) => {
  if (target.form?.querySelector(".foes")) heedTicks(target.form);
}, true);

// Enter in a field would press the first button, and show the players foes that were to be hidden.
document.addEventListener("keydown", (event) => {
  const { form } = event.target;
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input") || !form?.querySelector(".foes")) return;
  event.preventDefault();
  if (!event.repeat) [...form.querySelectorAll("[data-discreet]")].find((each) => each.checkVisibility())?.focus();
});

// A move's odds follow the fields that shape its pool.
document.addEventListener("input", ({ target }) => {
  if (!["willpower", "modifier", "difficulty", "traits[]"].includes(target.name)) return;
  target.form.querySelector(".live-odds")?.dispatchEvent(new Event("preview"));
});

// The chosen target stays in view, and the odds on show are those against it.
function followTarget() {
  const picked = [...document.querySelectorAll(".ways .targets [type=radio]:checked")].find((each) => each.checkVisibility());
  if (!picked) return;
  const [list, choice] = [picked.closest(".targets"), picked.parentElement];
  const [box, own] = [list, choice].map((each) => each.getBoundingClientRect());
  if (own.top < box.top || own.bottom > box.bottom) list.scrollTop += own.top - box.top;
  const odds = picked.form.querySelector(".live-odds");
  if (odds && odds.querySelector("[data-target]")?.dataset.target !== picked.value) odds.dispatchEvent(new Event("preview"));
}
const soon = () => setTimeout(followTarget);
document.addEventListener("input", ({ target }) => target.matches(".ways [type=radio]") && soon());
document.body.addEventListener("updated", soon);
addEventListener("load", soon);

// Each weapon has a form of its own, and a change of weapon is no change of target.
document.addEventListener("input", ({ target }) => {
  if (!target.matches(".ways .targets [type=radio]")) return;
  for (const same of target.closest(".ways").querySelectorAll(`.targets [value="${target.value}"]`)) {
    same.checked = true;
    same.closest(".targets details")?.setAttribute("open", "");
  }
});

// Real dice are typed next, once their field is unfolded or a target is tapped.
document.addEventListener("click", ({ target, detail }) => {
  if (!detail || !target.matches(".real-dice > summary, .targets input")) return;
  setTimeout(() => target.closest("form").querySelector(".real-dice[open] input")?.focus());
});

// A form that unfolds at the foot of a phone would open out of sight, and its odds with it.
document.addEventListener("click", ({ target }) => {
  const offer = target.closest(":is(.board-play details.offer, .ambush details, .tools) > summary")?.parentElement;
  if (offer) setTimeout(() => offer.open && offer.scrollIntoView({ block: "nearest" }));
});
