"""Constraint blocks as rules: what they cover, what breaks them, and what a model is told of them."""
