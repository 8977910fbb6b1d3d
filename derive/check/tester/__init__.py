"""Tries a link on numbers."""
