"""Web Push: what newly waits on someone, sent to the browsers in which they asked for it."""
