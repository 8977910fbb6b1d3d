"""SymPy derivations that arrive at the formulas. Each is a module `<topic>/<id>.py`; see `registry`."""
