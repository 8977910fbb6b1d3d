"""From a file of notes to its prose, formulas and comments."""
