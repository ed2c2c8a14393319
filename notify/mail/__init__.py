"""Optional e-mail: what waits on someone, and a way back into their account."""
