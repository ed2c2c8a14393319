"""The way from a socket to one of the few request threads and back. No thread waits on a client."""
