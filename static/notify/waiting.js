// Counts what waits on this person in the tab's title, and chimes when something new does.
// It asks the inbox when the page's own notices change, and now and then for all else.
// A hidden tab has no stream, so that is all it has. Tabs share their answers.
import { chime } from "./chime.js";
import { dismiss, register, subscribe, supported, unsubscribe } from "./push.js";

const SOON = 1500; // Late enough to stay out of a move's way, and to ask once for several.
const BUSY = 8000; // In a fight there is news with every move.
const IN_SIGHT = 60_000;
const HIDDEN = 15_000;

const address = document.querySelector("meta[name=waiting]").content;
const tabs = new BroadcastChannel("waiting");
const ignore = () => { /* The browser doesn't allow it, or it is tried again. */ };
let known, plainTitle, shownTitle, timer, clock, renewed;
let asked = Date.now();
let answered = 0;
let ownMove = 0;

function showCount() {
  if (!known) return;
  if (document.title !== shownTitle) {
    // The home page comes with its count.
    plainTitle = document.getElementById("home") ? document.title.replace(/^\(\d+\) /, "") : document.title;
  }
  const title = known.length ? `(${known.length}) ${plainTitle}` : plainTitle;
  if (title !== document.title) document.title = title;
  shownTitle = document.title;
  document.body.toggleAttribute("data-waiting", known.length > 0);
  document.body.style.setProperty("--waiting", `"${known.length}"`);
}

function take({ waiting, at, quiet }) {
  if (at < answered) return;
  answered = at;
  if (known && !quiet && waiting.some((key) => !known.includes(key))) chime(String(at));
  known = waiting;
  showCount();
  navigator.setAppBadge?.(waiting.length).catch(ignore);
}

async function ask() {
  timer = null;
  asked = Date.now();
  // Nobody is called to what their own move, or opening this page, has put before them.
  const answer = { at: asked, quiet: asked - ownMove < BUSY + SOON || !known };
  ownMove = 0;
  const headers = { "HX-Request": "true", ...(document.hidden ? {} : { "In-Sight": "true" }) };
  const response = await fetch(address, { headers, signal: AbortSignal.timeout(20_000) });
  if (!response.ok && response.status !== 401) return;
  const { waiting = [], renew_with: key } = await response.json();
  take({ ...answer, waiting });
  tabs.postMessage({ ...answer, waiting });
  if (document.hidden) return;
  if (!waiting.length) dismiss().catch(ignore);
  if (key && !renewed && supported && Notification.permission === "granted") {
    renewed = true;
    await subscribe(key);
    document.body.dispatchEvent(new Event("subscribed"));
  }
}

let due;
function askIn(wait) {
  if (timer && due <= Date.now() + wait) return;
  clearTimeout(timer);
  due = Date.now() + wait;
  timer = setTimeout(() => ask().catch(ignore), wait);
}
const askSoon = () => askIn(SOON);

const notices = () => [...document.querySelectorAll(".waiting, .due-now")].map((each) => each.textContent).join();
let noticed = notices();

function afterUpdate() {
  if (noticed !== (noticed = notices())) askSoon();
}

// Talk, a roll or an edit of a sheet, which is news `about` someone, seldom calls anyone.
function afterNews({ detail }) {
  if (!detail?.about) askIn(Math.max(SOON, asked + BUSY - Date.now()));
}

function askIfDue() {
  if (Date.now() - asked >= (document.hidden ? HIDDEN : IN_SIGHT)) ask().catch(ignore);
}

function keepTime() {
  clock?.terminate();
  clock = document.hidden ? new Worker(new URL("timer.js", import.meta.url)) : null;
  if (clock) clock.onmessage = askIfDue;
  askSoon();
}

if (address) {
  tabs.onmessage = ({ data }) => {
    // A tab in sight still asks for itself, which is how the server knows not to push.
    if (document.hidden) asked = Date.now();
    take(data);
  };
  new MutationObserver(showCount).observe(document.querySelector("title"), { childList: true });
  document.body.addEventListener("stale", askSoon);
  document.body.addEventListener("news", afterNews);
  document.body.addEventListener("updated", afterUpdate);
  document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
    if (!ctx.sending || navigator.userActivation?.isActive === false) return;
    ownMove = Date.now();
  });
  document.addEventListener("visibilitychange", keepTime);
  setInterval(askIfDue, 5000);
  keepTime();
} else {
  // Whoever signed out leaves nothing behind, not even a push that is on its way.
  Promise.all([unsubscribe(), dismiss(), navigator.clearAppBadge?.()]).catch(ignore);
}

if (matchMedia("(display-mode: standalone)").matches) register()?.catch(ignore);
