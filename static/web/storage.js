// What a page remembers in the browser. A browser may forbid that, or be full, and the page goes on.

function guarded(name) {
  const attempt = (act) => { try { return act(window[name]); } catch { return null; } };
  return {
    get: (key) => attempt((storage) => storage.getItem(key)),
    read: (key) => attempt((storage) => JSON.parse(storage.getItem(key))),
    set: (key, text) => attempt((storage) => storage.setItem(key, text)),
    write: (key, value) => attempt((storage) => storage.setItem(key, JSON.stringify(value))),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
  };
}

export const device = guarded("localStorage");
export const tab = guarded("sessionStorage");
