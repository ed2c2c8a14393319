"""The rules' own pages, and scores and odds over HTTP. None of it needs a login."""
