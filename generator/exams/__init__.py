"""Exams for a class: a blueprint in, a paper for each student out, and marks back."""
