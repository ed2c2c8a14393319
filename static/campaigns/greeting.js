// A greeting that its reader has folded stays folded for the rest of the evening, and no longer.
const EVENING = 6 * 60 * 60 * 1000;
const KEY = "greeted";

try {
  const { id, at } = JSON.parse(localStorage.getItem(KEY)) ?? {};
  if (Date.now() - at < EVENING) document.getElementById(id)?.removeAttribute("open");
} catch { /* Storage is forbidden. */ }

document.addEventListener("click", ({ target }) => {
  const greeting = target.closest("[data-greeting] > summary")?.parentElement;
  if (!greeting) return;
  const folded = greeting.open ? { id: greeting.id, at: Date.now() } : {};
  try { localStorage.setItem(KEY, JSON.stringify(folded)); } catch { /* Storage is forbidden. */ }
});
