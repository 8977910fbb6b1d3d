"""NumPy models that reach the same numbers by another road. They import no formula and no proof."""
