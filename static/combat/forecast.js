// Keeps a forecast in step with its line-up or its fight. Each answer holds the progress so far, and
// sending that back sharpens it, so the server works only while a page is still asking.
import { csrfToken } from "../web/forms.js";
import { device } from "../web/storage.js";

const SETTLE = 200;
const RETRY = 5000;
const OPEN = "forecast-open";
const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
const panel = () => document.getElementById("forecast");
const figures = () => document.getElementById("forecast-figures");

let progress;
let shown;
let asking;
let timer;

function show(html) {
  if (!figures()) return;
  figures().removeAttribute("data-stale");
  if (html === shown && figures().firstChild) return;
  const unfolded = figures().querySelector("details")?.open;
  const focused = figures().contains(document.activeElement);
  figures().innerHTML = shown = html;
  figures().querySelector("details")?.toggleAttribute("open", Boolean(unfolded));
  if (focused) figures().querySelector("summary")?.focus({ preventScroll: true });
}

// A player character has no side to pick.
const hasFoes = (fields) => fields.has("_foes") || fields.has("_new") || fields.getAll("characters[]").some((id) => fields.has(`_side_${id}`));

async function ask() {
  if (!panel() || panel().open === false || document.hidden) return;
  const { url, form } = panel().dataset;
  const body = new URLSearchParams(form ? new FormData(document.getElementById(form)) : {});
  if (form && !hasFoes(body)) return show(panel().querySelector("template").innerHTML);
  body.set("_page", page);
  body.set("_progress", progress ?? "");
  const { signal } = asking = new AbortController();
  try {
    const response = await fetch(url, { method: "POST", body, signal, headers: { "X-CSRFToken": csrfToken(), "HX-Request": "true" } });
    if (!response.ok) throw new Error(response.statusText);
    show(await response.text());
  } catch {
    if (signal.aborted) return;
    show('<p class="soft">The forecast didn\'t come. It will be tried again.</p>');
    return askIn(RETRY);
  }
  const answer = figures()?.firstElementChild.dataset ?? {};
  ({ progress } = answer);
  if ("sharpening" in answer) askIn(0);
}

function askIn(delay) {
  clearTimeout(timer);
  asking?.abort();
  timer = setTimeout(ask, delay);
}

// The old figure is dimmed until the new one comes.
function changed() {
  figures()?.setAttribute("data-stale", "");
  askIn(SETTLE);
}

document.addEventListener("input", ({ target }) => {
  if (target.form && target.form.id === panel()?.dataset.form && target.name !== "name") changed();
});
document.addEventListener("reset", ({ target }) => target.id === panel()?.dataset.form && changed());
document.addEventListener("visibilitychange", () => askIn(0));

// In a fight it costs work after every move, so it stays as the GM last left it.
document.addEventListener("click", ({ target }) => {
  if (target.closest("summary")?.parentElement === panel()) device.set(OPEN, panel().open ? "" : "yes");
});
document.addEventListener("toggle", ({ target }) => target === panel() && askIn(0), true);

// An ambush shows it until it is sprung, and no fight shows another's.
let place;
function settle() {
  const { url, unfolded } = panel()?.dataset ?? {};
  if (place === `${url} ${unfolded}`) return;
  place = `${url} ${unfolded}`;
  if (panel()?.matches("details")) panel().open = unfolded !== undefined || Boolean(device.get(OPEN));
  show('<p class="soft">Playing it out…</p>');
}

// Only the server knows whether an update bears on the fight. If not, the progress still holds.
document.body.addEventListener("updated", ({ detail }) => {
  settle();
  if (detail.changed) figures()?.setAttribute("data-stale", "");
  askIn(SETTLE);
});
settle();
askIn(0);
