"""A campaign's log, as a spectator sees it, sent on to Discord or to a program."""
