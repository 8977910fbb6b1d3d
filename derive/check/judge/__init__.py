"""Decides what kind of link each one is, and whether it holds."""
