"""From LaTeX to chains of expression trees. Nothing here knows what a symbol stands for."""
