"""Bytes to text, for everything that ctxgit reads."""

# Left to choose among all encodings, the detector takes short GBK comments for Korean or Big5.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "big5", "cp1252"]


def decode(data: bytes) -> str | None:
    """The text, with `\\n` line ends and no BOM. None for binary data."""
    if data.isascii():  # most source files, which then need not wait for the detector's import
        text = data.decode()
    else:
        from charset_normalizer import from_bytes

        # No limit on "mess": source code is full of what prose would count as such.
        best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False).best()
        if best is None:
            return None
        text = str(best)
    if "\0" in text:
        return None
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Lines as git and the parsers count them: `str.splitlines` would also break at a form feed."""
    return text.removesuffix("\n").split("\n") if text else []
