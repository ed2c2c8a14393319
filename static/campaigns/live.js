// A campaign's page: it follows the campaign's stream, and tells of what is new.
import { complain } from "../web/forms.js";
import "../characters/real-dice.js";
import "../journal/pane.js";
import "./box.js";
import "./choices.js";
import "./greeting.js";
import "./keys.js";
import "./pictures.js";
import "./saving.js";
import { refresh } from "./panels.js";
import { showPresence } from "./presence.js";
import { follow } from "./stream.js";

const connection = document.getElementById("connection");
const { stream } = document.getElementById("live").dataset;

// For what lives outside the page's panels.
const tell = (detail) => document.body.dispatchEvent(new CustomEvent("news", { detail }));

function hear(text) {
  if (text === "changed") {
    tell({});
    return refresh();
  }
  if (text.startsWith("here ")) return showPresence(text.split(" ").slice(1));
  // A sheet passes over news that is only about talk, or about other characters, unless it
  // shows a fight or a call, which those can change.
  const { character } = document.getElementById("live").dataset;
  const alone = character && !document.querySelector("main > .notice, main > .call");
  const { events, about, shown } = JSON.parse(text);
  tell({ about, shown });
  if (!alone || !about || about.includes(character)) refresh(events);
}

follow(stream, hear, (live) => {
  connection.textContent = live ? "Live" : "Reconnecting…";
  connection.classList.toggle("lost", !live);
});

document.body.addEventListener("signed-out", ({ detail }) => complain(detail, { signIn: true }));

const cards = () => [...document.querySelectorAll("[data-announce]")];
const known = new Set(cards().map((card) => card.dataset.event));

const announcer = document.getElementById("announcer");
let announced;

function announce() {
  // What has been redacted must not stay for a screen reader to find.
  if (announcer.textContent === announced && !cards().some((card) => card.dataset.announce === announced)) announcer.textContent = "";
  const fresh = cards().filter((card) => !known.has(card.dataset.event));
  for (const card of fresh) {
    known.add(card.dataset.event);
    card.dataset.fresh = "";
  }
  if (fresh.length) announcer.textContent = announced = fresh[0].dataset.announce;
}

// One move can make several cards. They are marked here, so that none is sent again as it ages.
function markNewest() {
  const all = [...document.querySelectorAll(".cards > .card")];
  for (const card of all) card.toggleAttribute("data-newest", card.dataset.event === all[0].dataset.event);
}

// A notice that points at something to answer shows only while that is out of sight.
function placeNotices() {
  for (const notice of document.querySelectorAll(".pointer")) {
    const { top, bottom } = document.getElementById(notice.hash.slice(1))?.getBoundingClientRect() ?? {};
    notice.toggleAttribute("data-shown", bottom < 100 || top > innerHeight - 60);
  }
}

// A call shrinks when it is answered, which would leave its result above the screen.
let answered;
document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.sending) answered = ctx.sourceElement.closest(".call")?.id;
});

function showAnswer() {
  const call = document.getElementById(answered);
  if (call?.getBoundingClientRect().top < 0) call.scrollIntoView({ block: "nearest" });
  answered = null;
}

addEventListener("scroll", placeNotices, { passive: true });
markNewest();
placeNotices();

document.body.addEventListener("updated", ({ detail: { changed } }) => {
  if (!changed) return;
  announce();
  markNewest();
  showAnswer();
  placeNotices();
  // Odds that are on show follow the sheet: a wound or a house rule may have changed them.
  for (const odds of document.querySelectorAll("[data-follows]:has(*), .preview:has(.picked)")) {
    if (odds.checkVisibility()) odds.dispatchEvent(new Event("preview"));
  }
});
