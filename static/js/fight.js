// Ticking a kind of foe puts the caret where its count or its name goes.
document.addEventListener("change", ({ target }) => {
  if (!target.checked || !target.closest(".foes")) return;
  const next = target.closest(".foe")?.querySelector("[type=number]") ?? (target.name === "_new" && target.form._new_name);
  if (!next) return;
  next.focus();
  next.select();
});
