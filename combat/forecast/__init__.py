"""Forecasts of fights. `child` is run as a program, so this package imports no Django itself."""
