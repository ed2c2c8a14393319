"""The Unknown: d10 pools against a number of successes, with Health and Sanity at stake."""
