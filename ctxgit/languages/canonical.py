"""A file's code with layout and comments taken out, so that reformatting changes no hash."""

from bisect import bisect_left

from tree_sitter import Node
from xxhash import xxh3_64_intdigest

_LAYOUT = b" \t\r\n\f\\"
_IN_STRINGS = bytes.maketrans(b" \t\r\n\f\\',;", b'\1\2\3\4\5\6"\7\10')
_OPTIONAL_MARKS = ((b",)", b")"), (b",]", b"]"), (b",}", b"}"), (b",>", b">"), (b";}", b"}"))


class CanonicalText:
    """Keeps each byte at its offset, so that a node's range still finds its text.

    It reads four of a language's captures: `comment`; `string`, whose spaces count and whose kind of
    quote doesn't; `loose`, parentheses that change nothing; and `shape`, a node whose number of children
    means something that its text alone doesn't show, such as an indented block.
    """

    def __init__(self, source: bytes, captures: dict[str, list[Node]]) -> None:
        text = bytearray(source)
        for node in captures.get("string", ()):
            start, end = node.byte_range
            text[start:end] = source[start:end].translate(_IN_STRINGS)
        for node in captures.get("comment", ()):
            start, end = node.byte_range
            text[start:end] = b" " * (end - start)
        for node in captures.get("loose", ()):
            if node.end_byte - node.start_byte >= 2:
                text[node.start_byte] = text[node.end_byte - 1] = ord(" ")
        self._text = bytes(text).replace(b";\n", b" \n")
        shapes = sorted(
            (node.start_byte, sum([not child.is_extra for child in node.named_children]) % 256)
            for node in captures.get("shape", ())
        )
        self._shape_starts = [start for start, _ in shapes]
        self._shape_sizes = bytes([size for _, size in shapes])

    def hash(self, start: int, end: int, without: Node) -> int:
        code = self._text[start : without.start_byte] + self._text[without.end_byte : end]
        code = code.translate(None, _LAYOUT).removesuffix(b";")
        for marked, plain in _OPTIONAL_MARKS:
            code = code.replace(marked, plain)
        first, last = bisect_left(self._shape_starts, start), bisect_left(self._shape_starts, end)
        return xxh3_64_intdigest(code + self._shape_sizes[first:last])
