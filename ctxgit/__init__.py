"""Fresh, budgeted context for coding models."""
