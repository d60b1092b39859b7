"""Text without a language: decoding, search terms, tokens, secrets and line diffs."""
