"""What every other part of the rules is built from."""
