"""What the exports for hooks, harnesses and trainers add to the engine."""
