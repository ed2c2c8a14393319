// Ticking a kind of foe puts the caret where its count or its name goes.
document.addEventListener("change", ({ target }) => {
  if (!target.checked || !target.closest(".foes")) return;
  const next = target.closest(".foe")?.querySelector("[type=number]") ?? (target.name === "_new" && target.form._new_name);
  if (!next) return;
  next.focus();
  next.select();
});

// A move's odds follow the fields that shape its pool.
document.addEventListener("input", ({ target }) => {
  if (!["willpower", "modifier", "difficulty", "traits[]"].includes(target.name)) return;
  target.form.querySelector(".live-odds")?.dispatchEvent(new Event("preview"));
});

const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());

// Shortcuts press the control that carries their `data-key`, so they do nothing that a tap can't.
function controlFor(key) {
  if (/^[1-9]$/.test(key)) return shown(".targets input, [data-number]")[key - 1];
  if (key === "l") return shown(".die-button")[0];
  if (key !== "n") return shown(`[data-key="${CSS.escape(key)}"]`)[0];
  const ways = shown(".way > .chip input");
  return ways[(ways.findIndex((way) => way.checked) + 1) % ways.length];
}

const keysOn = () => localStorage.getItem("keys") !== "off";

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !keysOn()) return;
  let control = event.key.length === 1 && controlFor(event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("summary")) {
    control.parentElement.open = true;
    control = control.parentElement.querySelector("input");
  }
  control?.focus();
  control?.click();
});

document.addEventListener("beforetoggle", ({ target }) => {
  if (target.id === "keys") document.getElementById("keys-on").checked = keysOn();
}, true);
document.addEventListener("change", ({ target }) => {
  if (target.id === "keys-on") localStorage.setItem("keys", target.checked ? "on" : "off");
});

// Real dice are typed next, once their field is unfolded or a target is tapped.
document.addEventListener("click", ({ target, detail }) => {
  if (!detail || !target.matches(".real-dice > summary, .targets input")) return;
  setTimeout(() => target.closest("form").querySelector(".real-dice[open] input")?.focus());
});

// One's own move takes away the control that made it, so the focus goes on to the next.
// Somebody else's move never takes the focus.
let moved = false;
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "POST") moved = ctx.response?.status < 400;
  if (ctx.sourceElement.id !== "live" || !moved || document.activeElement !== document.body) return;
  moved = false;
  (shown(".desk input[data-next]")[0] ?? shown("[data-next]")[0])?.focus({ preventScroll: true });
});

// A form that unfolds at the foot of a phone would open out of sight, and its odds with it.
document.addEventListener("click", ({ target }) => {
  const offer = target.closest(".board-play details.offer > summary")?.parentElement;
  if (offer) setTimeout(() => offer.open && offer.scrollIntoView({ block: "nearest" }));
});
