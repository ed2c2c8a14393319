// What every form gets: a second tap does no harm, a refusal is shown, and nothing typed is lost.

import "./finishing.js";
import "./sending.js";
import { pauseAgain } from "./taps.js";

const problem = document.getElementById("problem");

export function complain(message, { signIn = false, unanswered = false } = {}) {
  problem.toggleAttribute("data-unanswered", unanswered);
  problem.hidden = false;
  problem.querySelector("p").textContent = message;
  problem.querySelector("a").hidden = !signIn;
}

export function withdraw(message) {
  if (problem.querySelector("p").textContent === message) problem.hidden = true;
}

export function csrfToken() {
  // The cookie changes at each sign-in, which may have happened in another tab.
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector("meta[name=csrf-token]").content;
}

function on(name, handle) {
  document.addEventListener(name, (event) => handle(event.detail.ctx, event));
}

on("htmx:config:request", ({ request }) => {
  if (request.method !== "POST") return;
  request.body.delete("csrfmiddlewaretoken");
  request.headers["X-CSRFToken"] = csrfToken();
});

on("htmx:after:request", (ctx) => {
  if (ctx.request.method !== "POST") return;
  const source = ctx.sourceElement;
  for (const field of source.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  if (ctx.response.status >= 400) return;
  problem.hidden = true;
  // A preview that is too long for a query is posted, but changes nothing.
  if (source.id && source.id === source.closest("form")?.dataset.preview) return;
  putAway(source, ctx.request.body, ctx.request.submitter);
});

function putAway(source, sent, submitter) {
  if (source.matches("[data-reset]")) clear(source, sent);
  for (const inner of source.querySelectorAll("details.menu")) inner.open = false;
  const menu = source.closest("details.menu");
  if (menu && (submitter || !source.matches("[data-saves]"))) {
    menu.open = false;
    menu.querySelector("summary").focus({ preventScroll: true });
  }
}

export const typedSince = (field, sent) => sent?.has(field.name) && field.selectionStart != null
  && sent.get(field.name).replaceAll("\r\n", "\n") !== field.value;

// A field that outlasts sending, or a list whose chosen option does, such as a secret speaker.
export const isKept = (field) => field.matches("[data-keep], :has(> [data-keep]:checked)");

// Reset a form, but for kept fields and text typed since it was sent.
export function clear(form, sent) {
  const kept = [...form.elements].filter((field) => isKept(field) || typedSince(field, sent));
  // Only a box gets `checked`: htmx leaves out any other field that has it unset.
  const states = kept.map((field) => [field, field.matches("[type=checkbox], [type=radio]") ? { checked: field.checked } : { value: field.value }]);
  form.reset();
  for (const [field, state] of states) Object.assign(field, state);
}

// Its answer was lost, but it was carried out. A page that has more to say cancels the event.
addEventListener("landed", (event) => {
  const { source, sent, go_to: goTo, resumed } = event.detail;
  const changed = [...(source.elements ?? [])].some((field) => typedSince(field, sent));
  pauseAgain();
  if (problem.matches("[data-unanswered]") || event.defaultPrevented) problem.hidden = true;
  document.getElementById("announcer").textContent = "That did reach the table.";
  putAway(source, sent);
  if (changed && !event.defaultPrevented) complain("That did reach the table, as it was before you changed it.");
  if (goTo && !changed && !resumed) location.assign(goTo);
  else document.body.dispatchEvent(new Event("changed"));
});

on("htmx:response:error", (ctx) => {
  let refusal = { detail: `The server answered ${ctx.response.status}. Try again.` };
  try { refusal = JSON.parse(ctx.text); } catch { /* A proxy's own error page. */ }
  const signIn = ctx.response.status === 401;
  if (ctx.request.method !== "POST" && !signIn) return;
  complain(refusal.detail, { signIn, unanswered: ctx.response.status >= 500 });
  for (const field of ctx.sourceElement.elements ?? []) {
    if (!field.name || field.type === "hidden" || !`.${refusal.field}`.endsWith(`.${field.name}`)) continue;
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.setAttribute("open", "");
  }
  // A refusal may mean that the page is behind.
  if (ctx.response.status === 409) document.body.dispatchEvent(new Event("changed"));
});

on("htmx:error", (ctx) => {
  if (ctx?.request.method !== "POST") return;
  complain("That didn't reach the table. What you typed is still here: try again.", { unanswered: true });
});

problem.querySelector("button").addEventListener("click", () => { problem.hidden = true; });

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard API needs HTTPS, which a table on a home network doesn't have.
  await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
  button.textContent = "Copied";
});

document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

// A form with `data-preview` has that element fetched anew as its fields change.
export function refreshPreview(form) {
  document.getElementById(form?.dataset.preview)?.dispatchEvent(new Event("preview"));
}
document.addEventListener("input", ({ target }) => refreshPreview(target.form));
document.addEventListener("reset", ({ target }) => setTimeout(refreshPreview, 0, target));
