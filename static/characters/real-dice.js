// Where the player says how many dice they buy, typing real ones says it for them.
// Caught ahead of the preview, which then shows the price.
document.addEventListener("input", ({ target }) => {
  if (!target.name?.endsWith("faces")) return;
  const prefix = target.name.slice(0, -"faces".length);
  const count = [...target.form.elements].find((field) => "countsFaces" in field.dataset && field.name.startsWith(prefix));
  const typed = target.value.match(/\d/g)?.length;
  if (!count || !typed) return;
  count.value = typed;
  count.dispatchEvent(new Event("input", { bubbles: true }));
}, true);
