"""What a commit's message claims about undoing others. A message only nominates; the diffs decide."""

import re
from typing import NamedTuple

from ctxgit.git.objects import Commit

_CHINESE_VERBS = ("回滚", "回退", "撤销", "撤回", "还原", "恢复", "回滾", "撤銷", "還原")
_STEMS = (
    *("revert", "undo", "rollback", "roll back", "rolls back", "rolled back", "backout", "back out"),
    *("backed out", "reland", "re-land", "reappl", "re-appl"),
)

# These are compiled on first use: most messages don't get that far.
_PREFIX = r"(?:\[[^\]]*\]\s*|[\w/.()! -]{1,30}[:：]\s*|[^\"]{1,40} -- |\W+)?(?:partial(?:ly)? |部分)?"
_UNDO = r"(?:revert(?:s|ed|ing)?|undo(?:es)?|roll(?:s|ed)? ?back|back(?:ed)? ?out)\b"
_RELAND = r"re-?(?:land|appl(?:y|ied))\b"
_TRAILER = r"(?m)^\W*(?:this (?:\w+ )?)?(?:partially )?reverts (?:commit|\S*#\d|[0-9a-f]{7})"
_MAINLINE = r"reversing\s+changes\s+made\s+to\s+[0-9a-f]+"  # names the side of a merge that stays
_MOST_IDS = 50
_SHORTEST_QUOTED = 12  # characters: a subject such as "fix" is in any message


class Claim(NamedTuple):
    """A message that is neither of the first two may only be talking of a revert."""

    announced: bool  # its subject says that it is an undo
    declared: bool  # that, or a trailer, which a squashed branch may have left behind
    reland: bool
    text: str
    ids: tuple[str, ...]  # of commits, perhaps cut short
    numbers: frozenset[str]  # of pull requests

    def names(self, commit: Commit) -> bool:
        if commit.id.startswith(self.ids):
            return True
        title = commit.subject.lower()
        if self._quotes(title) or self._shares_number(title):
            return True
        if commit.changes or not commit.body:
            return False
        # In a merge, GitHub puts the request's title in the body, and GitLab its number too.
        body = commit.body.lower()
        return self._quotes(body.partition("\n")[0]) or self._shares_number(
            body.partition("merge request")[2]
        )

    def _quotes(self, title: str) -> bool:
        return (title if len(title) >= _SHORTEST_QUOTED else f'"{title}"') in self.text

    def _shares_number(self, text: str) -> bool:
        return any(map(text.__contains__, self.numbers)) and not self.numbers.isdisjoint(_numbers(text))


def read_claim(commit: Commit) -> Claim | None:
    text = f"{commit.subject}\n{commit.body}".lower()
    if not any(map(text.__contains__, _STEMS if text.isascii() else _STEMS + _CHINESE_VERBS)):
        return None
    subject = commit.subject.lower()
    opening = re.match(f"{_PREFIX}(?:{_UNDO}|({_RELAND})|{'|'.join(_CHINESE_VERBS)})", subject)
    # Chinese puts the verb last as often as first.
    announced = bool(opening) or subject.endswith(_CHINESE_VERBS)
    declared = announced or bool(re.search(_TRAILER, text))
    nested = re.search(r'(?:revert:? "?)+', subject)
    reland = nested[0].count("revert") % 2 == 0 if nested else bool(opening and opening[1])
    ids = re.findall(r"(?<![0-9a-z])[0-9a-f]{7,64}(?![0-9a-z])", re.sub(_MAINLINE, "", text))
    return Claim(
        announced, declared, reland, text, tuple(dict.fromkeys(ids))[:_MOST_IDS], frozenset(_numbers(text))
    )


def _numbers(text: str) -> list[str]:
    return re.findall(r"(?:[#!]|/pull/|\bpr ?|\bgh-)(\d+)", text)
