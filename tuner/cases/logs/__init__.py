"""The logs of evaluation harnesses, read as cases."""
