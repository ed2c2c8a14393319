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

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.id !== "live") return;
  clearTimeout(retry);
  const status = ctx.response?.status ?? 500;
  // What the page shows is gone, or is no longer this person's to see.
  if (status === 403 || status === 404) location.reload();
  else if (status >= 500) retry = setTimeout(changed, 2000);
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
