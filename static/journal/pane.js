// The journal beside whatever page is open. It stays open from page to page, follows changes, and
// opens by itself on what the GM shows.
import { complain } from "../web/forms.js";
import { device, tab } from "../web/storage.js";
import "./completion.js";
import { resumeDrafts } from "./editor.js";

const pane = document.getElementById("journal-pane");
const content = pane.querySelector(".pane-content");
const [whole, waiting] = ["[data-whole]", "[data-waiting]"].map((each) => pane.querySelector(each));
const { contents, reader } = pane.dataset;
const inJournal = (path) => /^\/pages\/[^/]+\/(edit\/|history\/)?$/.test(path) || [contents, `${contents}new/`].includes(path);
const roomy = () => matchMedia("(min-width: 1100px)").matches;
const QUIET = 600; // A fight's news comes in bursts.
const [LEFT_OPEN, LAST_SHOWN] = [`pane/${reader}`, `shown/${reader}`];

let address, html, opener, asked = 0;

async function load(url, { quietly = false } = {}) {
  const turn = ++asked;
  const target = new URL(url, location.href);
  target.searchParams.set("_beside", "");
  const response = await fetch(target, { headers: { "HX-Request": "true" }, cache: "no-store" }).catch(() => null);
  const text = await response?.text().catch(() => null);
  if (turn !== asked) return false;
  if (!response?.ok || text === null) {
    // What it shows has been deleted, or is no longer this person's to read.
    if (response?.status === 404 && url === address && url !== contents) return load(contents, { quietly });
    if (!quietly) complain(response?.status === 404 ? "That page is no longer there." : "The journal didn't answer. Try again.");
    return false;
  }
  // Each answer has new keys in its forms, which are no change.
  const drawn = text.replace(/name="(csrfmiddlewaretoken|_key)" value="\w+"/g, "");
  if (url !== address || drawn !== html) draw(text, url !== address);
  [address, html, whole.href] = [url, drawn, url];
  tab.set(LEFT_OPEN, url);
  return true;
}

function draw(text, another) {
  const focused = content.contains(document.activeElement);
  pane.hidden = false;
  // They are sent once, so an update must leave them.
  const notices = another ? [] : content.querySelectorAll(":scope > .notice[role=status]");
  content.innerHTML = text;
  content.prepend(...notices);
  htmx.process(content);
  resumeDrafts(content);
  if (another) pane.scrollTop = 0;
  if (focused) pane.focus({ preventScroll: true });
}

async function open(url) {
  if (await load(url)) (content.querySelector("[autofocus]") ?? pane).focus({ preventScroll: true });
}

function close() {
  asked += 1;
  pane.hidden = waiting.hidden = true;
  address = html = undefined;
  content.replaceChildren();
  tab.remove(LEFT_OPEN);
  if (opener?.isConnected) opener.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-closes]")) return close();
  const link = event.target.closest("a[href]");
  if (!link || link.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link === whole) return tab.remove(LEFT_OPEN);
  const beside = pane.contains(link) || link.matches("[data-beside]") || (link.closest("main") && !inJournal(location.pathname) && link.pathname.startsWith("/pages/"));
  // On a phone the button is also the journal's tab.
  const asTab = link.matches(".top a") && inJournal(location.pathname) && !roomy();
  if (!beside || asTab || !inJournal(link.pathname)) return;
  event.preventDefault();
  if (!pane.contains(link)) opener = link;
  if (link === waiting) waiting.hidden = true;
  if (link.matches(".top a") && !pane.hidden) close();
  else open(link.pathname + link.search);
});

pane.addEventListener("keydown", ({ key, target, defaultPrevented }) => {
  if (key === "Escape" && !defaultPrevented && !target.matches("input, textarea")) close();
});

pane.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[role=search]")) return;
  event.preventDefault();
  open(`${contents}?${new URLSearchParams(new FormData(form))}`);
});

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  if (pane.contains(ctx.sourceElement) && ctx.request.method === "POST") ctx.request.body.set("_beside", "");
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const { sourceElement: source, response } = ctx;
  if (!pane.contains(source) || source.matches("[data-reads]") || !(response?.status < 300)) return;
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) open(ctx.text);
  else load(address, { quietly: true });
});

pane.addEventListener("landed", ({ detail: { source } }) => {
  const back = source.querySelector?.("[data-drops]");
  if (back) setTimeout(open, 0, back.pathname);
});

// Nothing is redrawn under someone who is writing or choosing.
const editing = () => content.querySelector(".page-editor");
const busy = () => editing() || content.querySelector("details[open], input:focus");
let timer;

function catchUp() {
  clearTimeout(timer);
  if (pane.hidden || editing()) return;
  timer = setTimeout(() => (busy() ? catchUp() : load(address, { quietly: true })), QUIET);
}

document.body.addEventListener("news", async ({ detail: { about, shown } }) => {
  if (!shown || shown.event === device.get(LAST_SHOWN)) return about || catchUp();
  // Hidden tabs hear nothing, so this one is in sight.
  if (editing()) Object.assign(waiting, { href: shown.url, hidden: false });
  else if (location.pathname !== shown.url && !(await load(shown.url, { quietly: true }))) return;
  device.set(LAST_SHOWN, shown.event);
  document.getElementById("announcer").textContent = "The GM is showing you a page.";
});
document.body.addEventListener("updated", ({ detail: { source } }) => source && !pane.contains(source) && catchUp());

// On a phone it covers the page, so it doesn't follow to the next one.
const left = tab.get(LEFT_OPEN);
if (left && !inJournal(location.pathname) && roomy()) load(left, { quietly: true });
