// Each form that is sent has a key. Until its answer comes nobody knows whether it was carried out,
// so the page asks after it, and the server refuses whatever follows one that turns out to have been.
// One that was fires `landed` on its form or button.

const ASK_AGAIN = 2000;
const LATEST_ARRIVAL = 60_000; // A request that the server hasn't seen by then never will be.

const underWay = new Set();
const unanswered = new Map(); // By key: where it came from, what it held, and when it went.

const written = (body) => String(new URLSearchParams(body));
const repeats = ({ sourceElement, request }) => ({ source, sent }) => source === sourceElement && written(sent) === written(request.body);

document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  const { request, sourceElement: source } = ctx;
  // Saving a field twice is harmless, and its value may rightly come round again.
  if (request.method !== "POST" || source.matches("[data-saves], [data-reads]")) return;
  for (const field of ["csrfmiddlewaretoken", "_key"]) request.body.delete(field);
  if ([...underWay].some((each) => (each.leaves && each.source === source) || repeats(ctx)(each))) return event.preventDefault();
  const key = [...unanswered.values()].find(repeats(ctx))?.key ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  ctx.sending = { key, source, sent: request.body };
  request.headers["Idempotency-Key"] = key;
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (!ctx.sending) return;
  underWay.add(ctx.sending);
  if (unanswered.size) ctx.request.headers["Unanswered-Keys"] = [...unanswered.keys()].join(",");
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!ctx.sending) return;
  // One that leads to another page is under way until that page comes.
  ctx.sending.leaves = Boolean(ctx.hx?.redirect);
  if (ctx.sending.leaves) setTimeout(() => underWay.delete(ctx.sending), htmx.config.defaultTimeout);
  else underWay.delete(ctx.sending);
  // A proxy that gives up waiting answers 502 or 504 for what the server went on to do.
  if (ctx.text === undefined || ctx.response.status >= 500) askAfter(ctx.sending);
  else if (ctx.response.status < 400) forget(ctx.sourceElement);
  else ask();
});
addEventListener("pageshow", ({ persisted }) => persisted && underWay.clear());

function forget(source) {
  for (const each of unanswered.values()) if (each.source === source) unanswered.delete(each.key);
}

export function askAfter(sending) {
  unanswered.set(sending.key, { ...sending, at: Date.now() });
  ask();
}

let timer;
function ask() {
  clearTimeout(timer);
  if (!unanswered.size) return;
  timer = setTimeout(ask, ASK_AGAIN);
  for (const each of unanswered.values()) askAbout(each).catch(() => { /* Still out of reach. */ });
}

async function askAbout(sending) {
  const { key, source, at } = sending;
  const response = await fetch(`/answers/${key}/`, { headers: { "HX-Request": "true" } });
  const answer = await response.json();
  if (!response.ok || !unanswered.has(key)) return;
  if (answer.landed) {
    forget(source);
    htmx.trigger(source, "landed", { ...sending, ...answer });
  } else if (Date.now() - at > LATEST_ARRIVAL) {
    unanswered.delete(key);
  }
}

addEventListener("online", ask);
document.body.addEventListener("updated", ask);
