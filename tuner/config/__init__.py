"""A verifier's YAML: reading it, building engine objects from it, and editing it in place."""
