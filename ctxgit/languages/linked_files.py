"""Files that aren't code, but that frameworks link code to."""

FILE_TYPES: dict[str, str] = {}
