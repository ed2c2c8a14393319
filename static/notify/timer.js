// A hidden tab's own timers may fire only once a minute. A worker's keep time.
setInterval(() => postMessage(null), 5000);
