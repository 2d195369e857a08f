"""The workbench. Its screens and widgets draw results and compute none."""
