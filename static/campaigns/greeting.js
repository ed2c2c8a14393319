// A greeting that its reader has folded stays folded for the rest of the evening, and no longer.
import { device } from "../web/storage.js";

const EVENING = 6 * 60 * 60 * 1000;
const KEY = "greeted";

const { id, at } = device.read(KEY) ?? {};
if (Date.now() - at < EVENING) document.getElementById(id)?.removeAttribute("open");

document.addEventListener("click", ({ target }) => {
  const greeting = target.closest("[data-greeting] > summary")?.parentElement;
  if (greeting) device.write(KEY, greeting.open ? { id: greeting.id, at: Date.now() } : {});
});
