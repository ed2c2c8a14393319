// Shows pushes, and a page for when the device is offline. It stores these files and nothing else,
// so no page of a campaign outlives a sign-out.
const CACHE = "offline";
const OFFLINE = "/static/notify/offline.html";
const STYLES = "/static/web/base.css";

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([OFFLINE, STYLES])));
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// While there is a network it stays out of the way, of streams and long downloads too.
addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (navigator.onLine || method !== "GET") return;
  const stored = mode === "navigate" ? OFFLINE : new URL(url).pathname === STYLES && STYLES;
  if (stored) event.respondWith(fetch(event.request).catch(() => caches.match(stored, { ignoreVary: true })));
});

// Each push must show something, or the browser ends the subscription.
addEventListener("push", (event) => {
  let message = { title: "Tenfold", body: "Something waits on you.", url: "/" };
  try { message = event.data.json(); } catch { /* It came empty. */ }
  const { title, body, url, waiting } = message;
  const look = { icon: "/icons/192.png", badge: "/icons/badge.png" };
  const shown = registration.showNotification(title, { body, data: url, tag: "waiting", renotify: true, ...look });
  event.waitUntil(shown.then(() => navigator.setAppBadge?.(waiting).catch(() => { /* Not installed. */ })));
});

// No open page is sent elsewhere, as something may be typed in it.
async function show(path) {
  const url = new URL(path, location.origin);
  const open = await clients.matchAll({ includeUncontrolled: true });
  const there = open.find((each) => new URL(each.url).pathname === url.pathname);
  await (there ? there.focus() : clients.openWindow(url));
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});
