// A second tap on the heels of one that sent something is dropped, whatever is under the finger
// by then: the same button, the next move, or another page. A key or a scroll ends the pause.
import { tab } from "./storage.js";

const PAUSE = 1000; // From the tap.
const GLANCE = 400; // From an answer that came late, to see what it changed.
const CARRIED = "tap"; // In storage, for the page that a tap leads to.

let last = null;

const sends = (button) => button.matches("[hx-post]")
  || (button.type === "submit" && button.form?.matches("[hx-post], [method=post]"));
const paused = () => last && (last.waiting || Date.now() < last.until);
const within = ({ left, right, top, bottom }, { clientX: x, clientY: y }) => x >= left && x <= right && y >= top && y <= bottom;

function prolong(by) {
  if (last) Object.assign(last, { waiting: false, until: Math.max(last.until, Date.now() + by) });
}

// For when the page moves on just as its user may be reaching for the same button.
export const pauseAgain = () => prolong(PAUSE);

addEventListener("click", (event) => {
  if (!event.detail) return; // By keyboard.
  const button = event.target.closest("button");
  const sending = button && sends(button);
  const again = paused() && (button === last.button || within(last.place, event));
  if (again || (sending && event.detail > 1)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    last = sending ? { button, place: button.getBoundingClientRect().toJSON(), until: Date.now() + PAUSE } : null;
  }
}, true);

for (const name of ["wheel", "pointercancel", "keydown"]) {
  addEventListener(name, () => { last = null; }, { capture: true, passive: true });
}

// Enter that is held down would press each button that the focus goes on to.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button, input")) event.preventDefault();
}, true);

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (!last?.button || ![ctx.sourceElement, ctx.request.submitter].includes(last.button)) return;
  ctx.tap = last;
  last.waiting = true;
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.tap !== last) return;
  // Bad input changed nothing, so whatever is tapped next is meant.
  if (ctx.response?.status === 400) last = null;
  else if (!ctx.hx?.redirect) prolong(GLANCE);
});

// A plain form goes once, unless no page has come by the time that htmx would have given up.
const sentAt = new Map();
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.matches("[method=post]")) return;
  if (Date.now() - sentAt.get(form) < htmx.config.defaultTimeout) return event.preventDefault();
  sentAt.set(form, Date.now());
  if (last) last.waiting = true;
});

addEventListener("pagehide", () => {
  const carried = paused() && { place: last.place, until: last.until, left: Date.now() };
  last = null;
  sentAt.clear();
  if (carried) tab.write(CARRIED, carried);
});

const carried = tab.read(CARRIED);
tab.remove(CARRIED);
if (Date.now() - carried?.left < htmx.config.defaultTimeout) last = carried;
prolong(GLANCE);
