"""Ranking by meaning, with the models of the `semantic` extra. Imported only when a setting asks for it."""
