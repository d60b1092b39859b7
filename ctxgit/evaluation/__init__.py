"""Scoring retrieval by replaying tasks whose answers are known."""
