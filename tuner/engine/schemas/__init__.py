"""JSON Schema on exact values, by way of the jsonschema package."""
