// With a keyboard at hand, the form opens ready for typing. On a phone, one would cover the traits.

document.addEventListener("click", ({ target }) => {
  const form = target.closest("#start-call > summary")?.parentElement;
  if (!form || !matchMedia("(pointer: fine)").matches) return;
  setTimeout(() => form.open && document.getElementById("start-call-text")?.focus());
});
