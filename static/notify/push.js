// This browser's subscription to pushes.
import { csrfToken } from "../web/forms.js";

export const supported = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

export const register = () => navigator.serviceWorker?.register("/service-worker.js");

export async function post(url, fields = {}) {
  const headers = { "X-CSRFToken": csrfToken(), "HX-Request": "true" };
  const response = await fetch(url, { method: "POST", headers, body: new URLSearchParams(fields) });
  if (!response.ok) throw new Error((await response.json()).detail);
}

// Always a new one, as one that is there may be dead, or made for another key or person.
export async function subscribe(key) {
  await register();
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys: { p256dh, auth } } = made.toJSON();
  await post("/account/push/on/", { endpoint, p256dh, auth });
}

export async function unsubscribe() {
  const registration = await navigator.serviceWorker?.getRegistration();
  await (await registration?.pushManager?.getSubscription())?.unsubscribe();
}

export async function dismiss() {
  const registration = await navigator.serviceWorker?.getRegistration();
  for (const each of await registration?.getNotifications?.() ?? []) each.close();
}
