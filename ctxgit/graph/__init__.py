"""Facts to edges, with no I/O."""
