// A post whose answer was lost may have arrived. If its writer has gone on typing, they are offered
// an edit of it, so that it isn't posted and rolled twice. All this outlasts a reload, as drafts do.

import { typedSince } from "../web/forms.js";
import { askAfter } from "../web/sending.js";
import { device } from "../web/storage.js";
import { discard, save } from "./drafts.js";

const keyOf = (form) => `sent/${form.dataset.draft}`;
const unanswered = (form) => device.read(keyOf(form)) ?? {};
const note = (form, sendings) => device.write(keyOf(form), sendings);
const offerIn = (form) => form.querySelector(".landed:not([hidden])");

function close(form) {
  device.remove(keyOf(form));
  offerIn(form)?.setAttribute("hidden", "");
}

export function resumeSending(form) {
  for (const [key, body] of Object.entries(unanswered(form))) {
    askAfter({ key, source: form, sent: new URLSearchParams(body), resumed: true });
  }
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const form = ctx.sourceElement;
  if (ctx.sending && form.dataset.draft) note(form, { ...unanswered(form), [ctx.sending.key]: String(ctx.request.body) });
});

document.addEventListener("landed", (event) => {
  const { source: form, sent, edit } = event.detail;
  if (form.matches("[data-amends]")) return amended(form.form);
  if (!form.dataset.draft) return;
  // Once forms.js has cleared the form.
  setTimeout(form.matches("[data-reset]") ? save : discard, 0, form);
  const offer = form.querySelector(".landed");
  const { text } = form.elements;
  // Without text of its own, what arrived may be an aside.
  if (!(offer && sent.get("text").trim() && text.value.trim() && typedSince(text, sent))) return close(form);
  event.preventDefault();
  offer.querySelector("[data-amends]").setAttribute("hx-post", edit);
  htmx.process(offer);
  offer.hidden = false;
});

document.addEventListener("htmx:config:request", (event) => {
  const { request, sourceElement: source } = event.detail.ctx;
  if (source.matches("[data-amends]")) {
    for (const name of [...request.body.keys()]) if (name !== "text") request.body.delete(name);
  } else if (source.dataset.draft && offerIn(source)) {
    event.preventDefault();
    offerIn(source).querySelector("button").focus();
  }
}, true);

function amended(form) {
  form.elements.text.value = "";
  save(form);
  close(form);
}

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const source = ctx.sourceElement;
  if (ctx.sending && source.dataset.draft && [400, 409].includes(ctx.response.status)) {
    note(source, { ...unanswered(source), [ctx.sending.key]: undefined });
  }
  if (ctx.response.status >= 400) return;
  if (source.matches("[data-amends]")) amended(source.form);
  else if (source.dataset.draft) close(source);
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-separate]")) return;
  close(target.form);
  target.form.elements.text.focus();
});
