"""Arguments in, text or JSON out. Each command is a module with `configure(parser)` and `run(options)`."""
