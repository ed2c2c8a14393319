// The address follows the question, so that it can be shared or reloaded as it stands.

document.addEventListener("htmx:after:swap", () => {
  const link = document.getElementById("link");
  if (link) history.replaceState(null, "", new URL(link.value).search);
});
