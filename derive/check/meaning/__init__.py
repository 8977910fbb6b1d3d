"""From an expression tree to typed terms: what each symbol stands for, and its shape."""
