"""Ranking files and symbols for a query."""
