// Keeps the page's panels current. Each request names the versions that are on the page, and its
// answer holds the panels that differ. `changed` on the body asks for an update; `updating` and
// `updated` fire around each one.
let morph;
htmx.registerExtension("panels", {
  init: (api) => { ({ morph } = api); },
  htmx_before_morph_node: (node, { newNode }) => {
    // A morph leaves `open` to the reader, even on the empty shell from which it builds a new fold.
    if (node instanceof HTMLDetailsElement && !node.hasChildNodes()) node.open = newNode.open;
    return !newNode.hasAttribute("data-kept");
  },
});

const fire = (name, detail) => document.body.dispatchEvent(new CustomEvent(name, { detail }));
let address = location.pathname + location.search;

function headers() {
  const versions = [...document.querySelectorAll("#live[data-panel], #live [data-panel]")];
  return { Panels: versions.map((each) => each.dataset.panel).join(" ") || "none", "HX-Current-URL": address };
}

// An answer is made for the page as it was when it asked. One that was overtaken is asked again.
let updates = 0;

function apply(text, source) {
  const answer = document.createElement("template");
  answer.innerHTML = text;
  const [title, ...panels] = answer.content.children;
  document.title = title.textContent;
  fire("updating", { source });
  let whole = true;
  for (const panel of panels) {
    const { id } = panel;
    const old = document.getElementById(id);
    whole &&= Boolean(old);
    if (!old) continue;
    const fragment = document.createDocumentFragment();
    fragment.append(panel);
    morph(old, fragment, false);
    htmx.process(document.getElementById(id));
  }
  updates += panels.length;
  fire("updated", { source, changed: panels.length > 0 });
  if (whole && !document.querySelector("[data-kept]")) return;
  // The page wasn't as it said, so it loads whole.
  for (const each of document.querySelectorAll("[data-panel]")) each.dataset.panel = "";
  refresh();
}

// One's own forms that are on their way, or have answered with another page to go to.
const sent = new Set();
const ownEvents = new Set();
const news = new Set();
let fetching = false;
let retry;

// News of one's own move needs no request, as the move's answer has all that it changed.
export function refresh(events = ["unknown"]) {
  for (const each of events) news.add(each);
  if (!fetching && !sent.size) catchUp();
}

async function catchUp() {
  const needed = [...news].some((each) => !ownEvents.delete(each));
  news.clear();
  if (!needed) return;
  clearTimeout(retry);
  fetching = true;
  document.body.dataset.refreshing = "";
  const asked = [updates, address].join();
  let status = 500;
  let text;
  try {
    const options = { headers: { ...headers(), "HX-Request": "true" }, cache: "no-store", signal: AbortSignal.timeout(20_000) };
    const response = await fetch(address, options);
    text = await response.text();
    ({ status } = response);
  } catch { /* It is tried again below. */ }
  fetching = false;
  delete document.body.dataset.refreshing;
  // What the page shows is gone, or is no longer this person's to see. If they have just deleted
  // or left it themselves, a reload would overtake the page that they are being sent to.
  const gone = status === 403 || status === 404;
  if (gone && !sent.size) location.reload();
  else if (status === 401) fire("signed-out", JSON.parse(text).detail);
  else if (gone || status >= 500) retry = setTimeout(refresh, 2000);
  else if (asked !== [updates, address].join()) news.add("unknown");
  else if (status === 200) apply(text);
  refresh([]);
}

document.body.addEventListener("changed", () => refresh());

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.request.method !== "POST") return;
  Object.assign(ctx.request.headers, headers());
  ctx.asked = [updates, address].join();
  sent.add(ctx);
});

// htmx would parse the answer too, only to swap nothing.
document.addEventListener("htmx:after:request", (event) => {
  if (event.detail.ctx.response.headers.has("Own-Events")) event.preventDefault();
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!sent.has(ctx) || ctx.hx?.redirect) return;
  sent.delete(ctx);
  const logged = ctx.text === undefined ? null : ctx.response.headers.get("Own-Events");
  if (logged !== null && ctx.asked === [updates, address].join()) {
    for (const each of logged.split(" ")) ownEvents.add(each);
    apply(ctx.text, ctx.sourceElement);
  } else if (logged !== null || ctx.response?.status === 204) {
    fire("moved", { source: ctx.sourceElement });
    updates += 1;
    news.add("unknown");
  }
  refresh([]);
});
addEventListener("pageshow", () => sent.clear());

// A control with `data-query` shows the same page with another query, such as one row unfolded.
document.addEventListener("click", ({ target }) => {
  const query = target.closest("[data-query]")?.dataset.query;
  if (query === undefined) return;
  address = location.pathname + query;
  refresh();
});
