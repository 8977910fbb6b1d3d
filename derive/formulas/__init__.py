"""Closed forms as plain functions. They run on exact numbers and on SymPy symbols alike."""
