// What every form gets: a doubled click acts once, a refusal is shown, and nothing typed is lost.

const problem = document.getElementById("problem");
const keys = new WeakMap();

export function complain(message, { signIn = false } = {}) {
  problem.hidden = false;
  problem.querySelector("p").textContent = message;
  problem.querySelector("a").hidden = !signIn;
}

function csrfToken() {
  // The cookie changes at each sign-in, which may have happened in another tab.
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector("meta[name=csrf-token]").content;
}

function on(name, handle) {
  document.addEventListener(name, (event) => handle(event.detail.ctx, event));
}

on("htmx:config:request", ({ request, sourceElement: source }) => {
  if (request.method !== "POST") return;
  request.body.delete("csrfmiddlewaretoken");
  request.headers["X-CSRFToken"] = csrfToken();
  // Saving a field twice is harmless, and its value may rightly come round again.
  if (source.matches("[data-saves]")) return;
  // The key lasts until an answer comes, so a retry after a lost one can't act twice.
  if (!keys.has(source)) keys.set(source, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  request.headers["Idempotency-Key"] = keys.get(source);
});

// On a quick network the second click of a double-click comes after the first one's answer.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button:not([type=button]), button[hx-post]");
  if (button && event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

on("htmx:after:request", (ctx) => {
  if (ctx.request.method !== "POST") return;
  const source = ctx.sourceElement;
  keys.delete(source);
  for (const field of source.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  if (ctx.response.status >= 400) return;
  problem.hidden = true;
  // A preview that is too long for a query is posted, but changes nothing.
  if (source.id && source.id === source.closest("form")?.dataset.preview) return;
  if (source.matches("[data-reset]")) clear(source, ctx.request.body);
  for (const inner of source.querySelectorAll("details.menu")) inner.open = false;
  const menu = source.closest("details.menu");
  if (menu && !source.matches("[data-saves]")) {
    menu.open = false;
    menu.querySelector("summary").focus({ preventScroll: true });
  }
});

// Reset a form, but for `data-keep` fields and text typed since it was sent.
export function clear(form, sent) {
  const typedSince = (field) => sent?.has(field.name) && field.selectionStart != null
    && sent.get(field.name).replaceAll("\r\n", "\n") !== field.value;
  const kept = [...form.elements].filter((field) => field.matches("[data-keep]") || typedSince(field));
  const states = kept.map((field) => [field, field.value, field.checked]);
  form.reset();
  for (const [field, value, checked] of states) Object.assign(field, { value, checked });
}

on("htmx:response:error", (ctx) => {
  let refusal = { detail: `The server answered ${ctx.response.status}. Try again.` };
  try { refusal = JSON.parse(ctx.text); } catch { /* A proxy's own error page. */ }
  const signIn = ctx.response.status === 401;
  if (ctx.request.method !== "POST" && !signIn) return;
  complain(refusal.detail, { signIn });
  for (const field of ctx.sourceElement.elements ?? []) {
    if (!field.name || field.type === "hidden" || !`.${refusal.field}`.endsWith(`.${field.name}`)) continue;
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.setAttribute("open", "");
  }
  // A refusal may mean that the page is behind.
  if (ctx.response.status === 409) document.body.dispatchEvent(new Event("changed"));
});

on("htmx:error", (ctx) => {
  if (ctx?.request.method === "POST") complain("That didn't reach the table. What you typed is still here: try again.");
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
