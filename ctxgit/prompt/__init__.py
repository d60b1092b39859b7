"""Choosing, packing and rendering the context for a task."""
