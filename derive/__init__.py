"""The mathematics: formulas, their derivations, and NumPy models that confirm them."""
