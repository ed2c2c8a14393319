"""A fight on the ladder of ticks. `ladder.Ladder` is the way in."""
