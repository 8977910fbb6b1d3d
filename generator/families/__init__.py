"""One module for each family, in a folder for each topic."""
