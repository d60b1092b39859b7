"""Keeping a repository's text as text, on a terminal, in XML and in Markdown."""

import re

# Control characters become their pictures, such as ␛. The others are illegal in XML, end a line for
# some readers, or reorder what is displayed.
_VISIBLE = {code: chr(0x2400 + code) for code in range(32) if chr(code) not in "\t\n"} | {0x7F: "␡"}
_VISIBLE |= {
    code: f"\\u{code:04x}"
    for code in (*range(0x80, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF)
}
_VISIBLE |= {0xDC00 + byte: f"\\x{byte:02x}" for byte in range(0x80, 0x100)}  # from names that aren't UTF-8
_ATTRIBUTE = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}
)


def visible(text: str) -> str:
    return text if text.replace("\n", "").replace("\t", "").isprintable() else text.translate(_VISIBLE)


def one_line(text: str) -> str:
    return visible(text).replace("\n", "␊")


def json_safe(document: str) -> str:
    """A JSON document with the same characters as escapes, so that its values stay exact."""
    if document.isprintable():
        return document
    return document.translate({code: f"\\u{code:04x}" for code in _VISIBLE})


def xml_attribute(text: str) -> str:
    return visible(text).translate(_ATTRIBUTE)


def xml_text(text: str) -> str:
    """Code reads best as it was written, so it goes in CDATA and not through entities."""
    text = visible(text)
    if "<" in text or "&" in text or "]]>" in text:
        return "<![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]>"
    return text


def _backticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_block(text: str, info: str = "") -> str:
    fence = _backticks(text, 3)
    return f"{fence}{info}\n{visible(text)}\n{fence}"


def markdown_span(text: str) -> str:
    ticks = _backticks(text, 1)
    pad = " " if len(ticks) > 1 else ""
    return f"{ticks}{pad}{one_line(text)}{pad}{ticks}"
