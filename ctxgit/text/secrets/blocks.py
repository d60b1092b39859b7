"""Secrets of several lines: private keys and YAML blocks."""

from collections.abc import Iterator, Sequence

from ctxgit.text.secrets.judging import NAME_END, is_placeholder, looks_random, strength_of
from ctxgit.text.secrets.names import run
from ctxgit.text.secrets.scanning import BLOCK_REACH, LineSpan, compiled, lines_with

_KEY_HEADER = r"-{4,5} ?BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_FIELDS = ("Proc-Type:", "DEK-Info:", "Version:", "Comment:")
# One line of base64, in whatever quotes, comment or concatenation the language wraps around it.
_KEY_LINE = (
    r"[\s#*>-]*+(?:// |\+ *(?=[\"'])|[\w.]+(?:\(| \+= ))?b?[\"'`]?([A-Za-z\d+/=]*+)(?:\\[rn])*+"
    r"[\"'`\s+,;.)\\]*+$"
)


def private_keys(lines: Sequence[str], start: int, end: int) -> Iterator[LineSpan]:
    first = max(0, start - 1)
    while first > max(0, start - BLOCK_REACH) and _may_be_in_key(lines[first]):
        first -= 1
    if "PRIVATE KEY" not in "".join(lines[first:end]):
        return
    for number in range(first, end):
        line = lines[number]
        is_open = False
        for header in compiled(_KEY_HEADER).finditer(line) if "PRIVATE KEY" in line else ():
            body = run(r"(?:\\+[rn]|[\s\"'+])*+((?:[^-]|-(?!---))*+)", line, header.end())
            is_open = body.end() == len(line)
            data = list(compiled(r"[A-Za-z\d+/]{16,}=*").finditer(line, *body.span(1)))
            if data and looks_random(data[0][0]):
                last_row = run(r"(?:(?:\\++[rn]| )++[A-Za-z\d+/=]{2,}+)?", line, data[-1].end())
                yield number, (body.start(1), last_row.end())
        if is_open:
            yield from _key_body(lines, number + 1, min(end, number + 1 + BLOCK_REACH))


def _may_be_in_key(line: str) -> bool:
    return any(field in line for field in _KEY_FIELDS) or compiled(_KEY_LINE).match(line) is not None


def _key_body(lines: Sequence[str], start: int, end: int) -> Iterator[LineSpan]:
    started = False
    for number in range(start, end):
        line = lines[number]
        if match := compiled(_KEY_LINE).match(line):
            if match[1] and not started and len(match[1]) < 16:
                return  # code that only mentions the header
            started = started or bool(match[1])
            yield number, match.span(1)
        elif match := compiled(r"[\s\"'+]*+([A-Za-z\d+/=]++)(?:\\n)?-----END").match(line):
            yield number, match.span(1)
            return
        elif not _may_be_in_key(line):
            return


def yaml_blocks(lines: Sequence[str], start: int, end: int) -> Iterator[LineSpan]:
    """Block scalars under a secret's name, and every value in a Kubernetes Secret."""
    for number in lines_with((": |", ": >", "data:"), lines, start - BLOCK_REACH, end):
        opener = compiled(r"([ -]*)[\"']?([\w.-]+)[\"']?:\s*([|>][-+\d]*)?\s*(?:#.*)?$").match(lines[number])
        if not opener:
            continue
        name = opener[2]
        if name == "value" and number:
            name = lines[number - 1].partition("name:")[2].strip(" \"'")
        if opener[3]:
            is_secret = (
                compiled(NAME_END + "$").search(name.lower()) and strength_of(name, "config") == "strong"
            )
        else:
            is_secret = name in ("data", "stringData") and _in_secret_manifest(lines, number)
        if not is_secret:
            continue
        entry_depth = None
        for inner in range(number + 1, min(end, number + 1 + BLOCK_REACH)):
            line = lines[inner].rstrip()
            depth = len(line) - len(line.lstrip())
            if not line:
                continue
            if depth <= opener.end(1):
                break
            entry_depth = entry_depth or depth
            if not opener[3] and depth == entry_depth:
                entry = compiled(r"\s*[^\s#:]+:\s+([\"']?)(.*?)\1$").match(line)
                if entry and not is_placeholder(entry[2]):
                    yield inner, entry.span(2)
            elif not is_placeholder(line[depth:]):
                yield inner, (depth, len(line))


def _in_secret_manifest(lines: Sequence[str], number: int) -> bool:
    """`kind` may come before or after `data`, but within the same YAML document."""
    for step in (-1, 1):
        for other in range(number + step, min(max(-1, number + step * BLOCK_REACH), len(lines)), step):
            if lines[other].startswith(("---", "kind:")):
                if lines[other].split()[:2] == ["kind:", "Secret"]:
                    return True
                break
    return False
