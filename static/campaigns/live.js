// Keeps a campaign's page current: when anything changes, it fetches itself and morphs.

import "./keys.js";
import "./saving.js";
import { follow } from "./stream.js";

const connection = document.getElementById("connection");
const changed = () => document.body.dispatchEvent(new Event("changed"));
let retry;

// A sheet passes over news that is only about talk, or about other characters.
const { stream, character } = document.getElementById("live").dataset;
const concerns = (news) => !character || !news.startsWith("only") || news.includes(character);

follow(stream, (news) => concerns(news) && changed(), (live) => {
  connection.textContent = live ? "Live" : "Reconnecting…";
  connection.classList.toggle("lost", !live);
});

// One's own forms that are on their way, or have answered with another page to go to.
const sent = new Set();
document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => ctx.request.method === "POST" && sent.add(ctx));
addEventListener("pageshow", () => sent.clear());

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!ctx.hx?.redirect) sent.delete(ctx);
  if (ctx.sourceElement.id !== "live") return;
  clearTimeout(retry);
  const status = ctx.response?.status ?? 500;
  // What the page shows is gone, or is no longer this person's to see. If they have just deleted
  // or left it themselves, a reload would overtake the page that they are being sent to.
  const gone = status === 403 || status === 404;
  if (gone && !sent.size) location.reload();
  else if (gone || status >= 500) retry = setTimeout(changed, 2000);
  else announce();
});

const cards = () => [...document.querySelectorAll("[data-announce]")];
const known = new Set(cards().map((card) => card.dataset.event));

function announce() {
  const fresh = cards().filter((card) => !known.has(card.dataset.event));
  for (const card of fresh) {
    known.add(card.dataset.event);
    card.dataset.fresh = "";
  }
  if (fresh.length) document.getElementById("announcer").textContent = fresh[0].dataset.announce;
}

// Odds that are on show follow the sheet: a wound or a house rule may have changed them.
document.body.addEventListener("changed", () => {
  for (const odds of document.querySelectorAll("[data-follows]:has(*)")) {
    if (odds.checkVisibility()) odds.dispatchEvent(new Event("preview"));
  }
});

function notePastCall() {
  const call = document.querySelector(".call-notice + .call");
  document.documentElement.classList.toggle("past-call", call?.getBoundingClientRect().bottom < 100);
}
addEventListener("scroll", notePastCall, { passive: true });
document.addEventListener("htmx:finally:request", notePastCall);
