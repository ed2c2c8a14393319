// The home page spans campaigns, so it has no stream. It asks again while it is being looked at.

function refresh() {
  if (!document.hidden) document.body.dispatchEvent(new Event("stale"));
}

setInterval(refresh, 10_000);
document.addEventListener("visibilitychange", refresh);
addEventListener("pageshow", ({ persisted }) => persisted && refresh());
