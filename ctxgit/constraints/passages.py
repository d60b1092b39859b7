"""The parts of documents that a prompt quotes: a rule's source, and the project's conventions."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from ctxgit.constraints.records import Passage
from ctxgit.index.tree import Tree
from ctxgit.languages.markdown import Section, fenced_lines, front_matter_end, sections
from ctxgit.languages.styles import MARKDOWN, comment_style
from ctxgit.text.secrets import mask_text
from ctxgit.text.terms import term_ids

_LONGEST_SOURCE = 60  # lines
_LONGEST_CONVENTION = 20
_MOST_CONVENTIONS = 3
_TELLING_TERMS = 6  # of the task's; a passage is measured against the weight of this many
_LEAST_SHARE = 0.3
_HEADING_BOOST = 1.5
_ALWAYS = r"(?i)(?<!`)<!--\s*(?:ctx\s*[:：-]\s*)?always\s*-->"
_ALWAYS_IN_FRONT = r"(?i)always(?:apply)?\s*:\s*true\s*"
_WITHDRAWN = r"(?im)^\W*(?:status|状态)\W+(?:superseded|rejected|deprecated|已废弃)"


def is_url(source: str) -> bool:
    return "://" in source


def find_passage(tree: Tree, source: str, written_in: str = "", *, whole: bool = False) -> Passage | None:
    """`FILE`, `FILE#HEADING`, `FILE#SYMBOL` or `FILE#L3-L9`, from the root or else from `written_in`."""
    link = re.fullmatch(r"\[.*\]\((.*)\)", source)
    name, _, anchor = (link[1] if link else source).replace("\\", "/").replace("%20", " ").partition("#")
    places = [name.strip().lstrip("/"), posixpath.join(posixpath.dirname(written_in), name.strip())]
    path = next(filter(tree.exists, map(posixpath.normpath, places if name else [written_in])), None)
    if path is None or is_url(source):
        return None
    lines = tree.lines(path)
    found = (
        _anchored(tree, path, anchor) if anchor else Section("", 0, front_matter_end(lines) + 1, len(lines))
    )
    if found is None:
        return None
    last = found.end_line if whole else min(found.end_line, found.line + _LONGEST_SOURCE - 1)
    return _trimmed(path, lines, found.line, min(last, len(lines)), found.heading)


def _anchored(tree: Tree, path: str, anchor: str) -> Section | None:
    if numbers := re.fullmatch(r"L([1-9]\d{0,8})(?:-L?(\d{1,9}))?", anchor):
        return Section("", 0, int(numbers[1]), int(numbers[2] or numbers[1]))
    if comment_style(path) != MARKDOWN and (symbol := tree.symbol(path, anchor)):
        return Section(anchor, 0, symbol.first_line, symbol.end_line)
    everything = sections(tree.lines(path))
    named = (section for section in everything if _slug(section.heading) == _slug(anchor))
    return next((_with_subsections(section, everything) for section in named), None)


def _slug(heading: str) -> str:
    """Looser than any site's anchors, so that it agrees with them all."""
    return re.sub(r"[\W_]", "", heading.lower())


def _with_subsections(section: Section, everything: Sequence[Section]) -> Section:
    later = everything[everything.index(section) + 1 :]
    ends = (other.line - 1 for other in later if other.level <= section.level or not section.level)
    return section._replace(end_line=next(ends, everything[-1].end_line))


def _trimmed(path: str, lines: Sequence[str], first: int, last: int, heading: str) -> Passage | None:
    numbers = [number for number in range(first, last + 1) if lines[number - 1].strip()]
    return Passage(path, numbers[0], numbers[-1], mask_text(heading)) if numbers else None


def marked_always(path: str, lines: Sequence[str]) -> list[Passage]:
    front = front_matter_end(lines)
    if any(re.fullmatch(_ALWAYS_IN_FRONT, line) for line in lines[:front]):
        return list(filter(None, [_trimmed(path, lines, front + 1, len(lines), "")]))
    marks = {number for number, line in enumerate(lines, 1) if "<!--" in line and re.search(_ALWAYS, line)}
    if not marks:
        return []
    everything = sections(lines)
    heads = {section.line for section in everything}
    # A mark on the line above a heading means that heading.
    marks = {n + (n + 1 in heads and n not in heads) for n in marks - fenced_lines(lines)}
    chosen = [s for s in everything if any(s.line <= mark <= s.end_line for mark in marks)]
    wholes = [_with_subsections(section, everything) for section in chosen]
    return list(filter(None, (_trimmed(path, lines, s.line, s.end_line, s.heading) for s in wholes)))


def overlaps(passage: Passage, others: Sequence[Passage]) -> bool:
    return any(
        other.path == passage.path and other.line <= passage.end_line and passage.line <= other.end_line
        for other in others
    )


def bearing_on(
    tree: Tree, paths: Sequence[str], weights: Mapping[int, float], shown: Sequence[Passage]
) -> list[Passage]:
    """The passages that share most with the task, if they share enough to be more than chance."""
    least = _LEAST_SHARE * sum(sorted(weights.values())[-_TELLING_TERMS:])
    scored = []
    for path in paths:
        lines = tree.lines(path)
        if re.search(_WITHDRAWN, "\n".join(lines)):
            continue
        for passage in _paragraph_groups(path, lines):
            shared = sorted(weights.keys() & term_ids("\n".join(lines[passage.line - 1 : passage.end_line])))
            titled = weights.keys() & term_ids(passage.heading)
            score = sum(weights[term] * (_HEADING_BOOST if term in titled else 1) for term in shared)
            is_chance = len(shared) == 1 and not titled and len(weights) > 2
            if score and score >= least and not is_chance and not overlaps(passage, shown):
                scored.append((-score, passage))
    best = sorted(scored)[:_MOST_CONVENTIONS]
    return [passage for score, passage in best if score <= best[0][0] / 2]


def _paragraph_groups(path: str, lines: Sequence[str]) -> Iterator[Passage]:
    """Sections, the long ones cut between paragraphs or list items."""
    inside = fenced_lines(lines)

    def is_break(number: int) -> bool:
        begins = not lines[number - 2].strip() or lines[number - 1].startswith(("- ", "* "))
        return begins and number not in inside

    for heading, level, first, last in sections(lines):
        while first <= last:
            end = last
            if last - first >= _LONGEST_CONVENTION:
                limit = first + _LONGEST_CONVENTION
                end = next((n for n in range(limit, first + 2, -1) if is_break(n)), limit) - 1
            passage = _trimmed(path, lines, first, end, heading)
            if passage and not (level and passage.line == passage.end_line == first and end == last):
                yield passage
            first = end + 1
