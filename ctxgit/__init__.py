"""Fresh, budgeted context for coding models."""

__version__ = "0.1.0"
