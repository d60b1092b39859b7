"""The lines by which a model leaves code out, and putting that code back."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

_DOTS = r"(?:\.\.\.|…)"
_REMARK = re.compile(
    rf"(?i)\s*(?://|#|/\*|<!--|\{{/\*)\s*(?:{_DOTS}|.*{_DOTS}\W*$|.*(?:省略|不变)"
    r"|\(?(?:the )?(?:rest of|existing|remaining|unchanged|other \w+ (?:unchanged|remain)))"
)
_STUB = re.compile(rf"\s*(\S.*?[{{:])\s*(?:/\*\s*)?{_DOTS}(?:\s*\*/)?\s*\}}?[,;]?\s*")


def elided(lines: Sequence[str], old: Sequence[str]) -> set[int]:
    """The indexes of the lines that stand for code of the old file."""
    known = set(map(str.strip, old))
    found = set()
    for index, line in enumerate(lines):
        if line.strip() in ("...", "…"):
            # Under a new head, it is a body that does nothing.
            above = lines[index - 1].strip() if index else ""
            is_gap = not above.endswith(":") or (above in known and "..." not in known)
        else:
            stub = _STUB.fullmatch(line)
            is_gap = line.strip() not in known and bool(_REMARK.match(line) or (stub and stub[1] in known))
        if is_gap:
            found.add(index)
    return found


def filled(lines: Sequence[str], gaps: Collection[int], old: Sequence[str]) -> list[str]:
    """A definition with each gap filled by what its old text has at that place."""
    keys = [None if index in gaps else line.strip() for index, line in enumerate(lines)]
    result: list[str] = []
    matcher = SequenceMatcher(None, [line.strip() for line in old], keys, autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        first_gap = next((index for index in range(start, end) if index in gaps), None)
        for index in range(start, end):
            if index == first_gap:
                result += old[max(old_start, 1) : old_end]  # never the head, which the answer has given
            elif index not in gaps:
                result.append(lines[index])
    return result
