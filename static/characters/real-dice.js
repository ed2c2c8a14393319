// Where the player says how many dice they buy, typing real ones says it for them, unless they
// have set the number themselves. Caught ahead of the preview, which then shows the price.
const setByHand = new WeakSet();

document.addEventListener("input", ({ target }) => {
  if ("countsFaces" in target.dataset) setByHand.add(target);
  if (!target.name?.endsWith("faces")) return;
  const prefix = target.name.slice(0, -"faces".length);
  const count = [...target.form.elements].find((field) => "countsFaces" in field.dataset && field.name.startsWith(prefix));
  const typed = target.value.match(/\d/g)?.length;
  if (!count || !typed || setByHand.has(count)) return;
  count.value = typed;
  count.dispatchEvent(new Event("input", { bubbles: true }));
  setByHand.delete(count);
}, true);

document.addEventListener("reset", ({ target }) => [...target.elements].forEach((field) => setByHand.delete(field)));
