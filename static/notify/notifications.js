// The Notifications page. Only the browser knows what it is able and allowed to do.
import { complain } from "../web/forms.js";
import { sound, vibrate, want, wanted } from "./chime.js";
import { post, register, subscribe, supported, unsubscribe } from "./push.js";

const byId = (id) => document.getElementById(id);

for (const [signal, sample] of Object.entries({ sound, vibration: vibrate })) {
  const box = byId(signal);
  box.checked = wanted(signal);
  box.disabled = signal === "vibration" && !navigator.vibrate;
  box.addEventListener("change", () => {
    want(signal, box.checked);
    if (box.checked) sample();
  });
}
byId("no-vibration").hidden = Boolean(navigator.vibrate);

function showAbility() {
  const hindrance = !supported ? "unsupported" : Notification.permission === "denied" && "blocked";
  for (const each of document.querySelectorAll("[data-when]")) each.hidden = each.dataset.when !== (hindrance || "able");
}

const redraw = () => htmx.trigger("#push", "redraw");
const actions = {
  async on({ key }) {
    if (await Notification.requestPermission() === "granted") await subscribe(key);
    else throw new Error("This browser wasn't allowed to show notifications.");
  },
  async off({ address }) {
    await post(address);
    await unsubscribe();
  },
  test: ({ address }) => post(address),
};

let busy = false;
document.addEventListener("click", async ({ target, detail: taps }) => {
  const button = target.closest("[data-push]");
  if (!button || busy || taps > 1) return;
  busy = button.disabled = true;
  byId("problem").hidden = true;
  try {
    await actions[button.dataset.push](button.dataset);
  } catch (error) {
    complain(`That didn't work. ${error.message}`);
  }
  busy = button.disabled = false;
  redraw();
});

showAbility();
document.addEventListener("htmx:after:swap", showAbility);
document.body.addEventListener("subscribed", redraw);
setInterval(() => byId("testing") && redraw(), 1500);

register()?.catch(() => { /* Switching pushes on tries again, and says why. */ });
if (matchMedia("(display-mode: standalone)").matches) byId("install").hidden = true;
addEventListener("appinstalled", () => { byId("install").hidden = true; });
addEventListener("beforeinstallprompt", (offer) => {
  offer.preventDefault();
  const button = byId("install-now");
  button.hidden = false;
  button.onclick = () => {
    button.hidden = true;
    offer.prompt();
  };
});
