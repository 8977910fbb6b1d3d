"""Turns sheets and articles into LaTeX, Markdown and PDF. Knows the problem model, never a family."""
