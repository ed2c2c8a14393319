"""A fight as one viewer sees it."""
