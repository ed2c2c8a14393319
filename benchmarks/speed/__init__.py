"""Drives a real server over loopback. The method and the figures are in docs/performance.md."""
