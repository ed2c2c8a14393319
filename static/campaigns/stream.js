// One event stream for all of a campaign's tabs, as a browser allows only six connections to a
// host. The tab that was shown last holds it and passes the news on. Hidden tabs hold none.

const SILENCE = 40_000; // The server's heartbeat comes every 15 s.

export function follow(url, changed, connected) {
  const tabs = new BroadcastChannel(url);
  let source, since, watchdog;

  function hear(news) {
    clearTimeout(watchdog);
    if (document.hidden) return;
    watchdog = setTimeout(lead, news === "lost" ? 2000 : SILENCE);
    connected(news !== "lost");
    if (news !== "lost" && news !== "beat") changed(news);
  }

  function tell(news) {
    hear(news);
    tabs.postMessage({ news });
  }

  function lead() {
    resign();
    if (document.hidden) return;
    since = Date.now() + Math.random();
    tabs.postMessage({ since });
    // A new stream always begins with "changed", so the page catches up on what it missed.
    source = new EventSource(url);
    source.onmessage = ({ data }) => tell(data);
    source.addEventListener("beat", () => tell("beat"));
    source.addEventListener("here", ({ data }) => tell(`here ${data}`));
    source.onerror = () => {
      // Refused rather than cut off: fetching the page tells why, as when its reader was removed.
      if (source.readyState === EventSource.CLOSED) tell("changed");
      resign();
      tell("lost");
    };
    watchdog = setTimeout(lead, SILENCE);
  }

  function resign() {
    clearTimeout(watchdog);
    source?.close();
    source = null;
  }

  function leave() {
    if (source) tabs.postMessage({ vacant: true });
    resign();
  }

  tabs.onmessage = ({ data }) => {
    if (data.vacant) lead();
    else if (data.news) hear(data.news);
    else if (source && data.since > since) {
      resign();
      watchdog = setTimeout(lead, SILENCE);
    }
  };
  document.addEventListener("visibilitychange", () => (document.hidden ? leave() : lead()));
  addEventListener("pagehide", leave);
  addEventListener("pageshow", ({ persisted }) => persisted && lead());
  addEventListener("offline", () => { resign(); hear("lost"); });
  addEventListener("online", lead);
  // htmx starts on the next tick, and must be listening by the first news.
  setTimeout(lead);
}
