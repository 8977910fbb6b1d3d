"""Chalkwork."""
