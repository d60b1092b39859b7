"""The graph as pictures, as a page, and for a graph database."""
