// What is typed in the talk box and not yet sent outlasts a reload, or a look at another page.

const resumed = new WeakSet();
const box = () => document.getElementById("chat");

// A browser may forbid storage.
function stored(act) {
  try { return act(sessionStorage, `unsent/${box().dataset.unsent}`); } catch { return null; }
}

function save() {
  const { text, whisper_to: to, speaker } = box().elements;
  const unsent = JSON.stringify({ text: text.value, to: to.value, speaker: speaker?.value });
  stored((storage, key) => (text.value ? storage.setItem(key, unsent) : storage.removeItem(key)));
}

function resume() {
  if (!box() || resumed.has(box())) return;
  resumed.add(box());
  const { text, whisper_to: to, speaker } = box().elements;
  const unsent = stored((storage, key) => JSON.parse(storage.getItem(key)));
  // A whisper to someone who has left must not come back as talk to everyone.
  if (!unsent || text.value || ![...to.options].some((each) => each.value === unsent.to)) return;
  text.value = unsent.text;
  to.value = unsent.to;
  if (speaker) speaker.value = unsent.speaker ?? "";
  for (const field of [to, text]) field.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target }) => target.closest("#chat") && save());
document.addEventListener("reset", ({ target }) => target === box() && setTimeout(save));
document.body.addEventListener("updated", resume);
setTimeout(resume);
