"""Installing git hooks, and the worker that they start."""
