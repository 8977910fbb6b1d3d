"""Proves a link for all sizes and values."""
