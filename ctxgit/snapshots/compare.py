"""Which symbol became which, across a set of files, and what changed in each."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from ctxgit.model import TYPE_KINDS, Symbol, full_id
from ctxgit.snapshots.records import Change
from ctxgit.snapshots.versions import Version
from ctxgit.text.secrets import mask_lines

# How much of their words two definitions must share to be taken for one.
_ALIKE_UNDER_ONE_NAME = 0.5
_ALIKE_UNDER_TWO_NAMES = 0.7
_TELLING_WORDS = 6  # with fewer, such as `return None`, equal text is no evidence on its own
_MOST_COMPARISONS = 20_000
_SIGNATURE_LENGTH = 300
_SUFFIX = re.compile(r"\(.*|#\d+$")
_WORD = re.compile(r"[\w$]+")


class Definition:
    def __init__(self, path: str, symbol: Symbol, version: Version) -> None:
        self.path = path
        self.symbol = symbol
        self.version = version
        self.qualified = bare(symbol.id)
        # By its id, since some languages define a type's methods outside it.
        self.owner = self.qualified.rpartition(".")[0]
        self.name = "" if symbol.kind == "constructor" else symbol.name
        self.family = "type" if symbol.kind in TYPE_KINDS else "variable" if symbol.kind == "variable" else ""

    @property
    def id(self) -> str:
        return full_id(self.path, self.symbol.id)

    @property
    def is_local(self) -> bool:
        parent = self.symbol.parent
        return parent >= 0 and self.version.symbols[parent].kind in ("function", "method", "constructor")

    @property
    def lines(self) -> list[str]:
        return self.version.lines()[self.symbol.line - 1 : self.symbol.end_line]

    @cached_property
    def words(self) -> Counter[str]:
        """Without its name."""
        return Counter(word for word in _WORD.findall("\n".join(self.lines)) if word != self.symbol.name)


class Pair(NamedTuple):
    """A symbol's two sides. `change` is "" if only its id, or its owner's name or place, has changed."""

    old: Definition | None
    new: Definition | None
    change: str


def bare(symbol_id: str) -> str:
    """Without what tells overloads and namesakes apart."""
    return _SUFFIX.sub("", symbol_id)


def pair_symbols(old: Mapping[str, Version], new: Mapping[str, Version]) -> list[Pair]:
    """Leaves out the symbols that are just as they were."""
    olds, news, edited = [], [], []
    for path in sorted(old.keys() | new.keys()):
        was, now = ({s.id: s for s in side[path].symbols} if path in side else {} for side in (old, new))
        same = {name for name in was.keys() & now.keys() if was[name].tree_hash == now[name].tree_hash}
        olds += [Definition(path, symbol, old[path]) for name, symbol in was.items() if name not in same]
        news += [Definition(path, symbol, new[path]) for name, symbol in now.items() if name not in same]
    matching = _Matching(olds, news)
    matching.run()
    for before, after in matching.pairs:
        edited.append(Pair(before, after, matching.relocation(before, after) or _edit(before, after)))
    pairs = [*edited, *(Pair(gone, None, "removed") for gone in matching.olds)]
    return _without_echoes(pairs + [Pair(None, added, "added") for added in matching.news])


class _Matching:
    """Surer kinds of evidence come first, and owners before their members."""

    def __init__(self, olds: list[Definition], news: list[Definition]) -> None:
        self.olds, self.news = olds, news
        self.pairs: list[tuple[Definition, Definition]] = []
        self._owners: dict[tuple[str, str], tuple[str, str]] = {}

    def _home(self, old: Definition) -> tuple[str, str]:
        """Where it would be now if it had only followed its owner."""
        return self._owners.get((old.path, old.owner), (old.path, old.owner))

    def relocation(self, old: Definition, new: Definition) -> str:
        if old.name != new.name:
            return "renamed"
        stayed = (new.path, new.owner) in (self._home(old), (old.path, old.owner))
        return "" if stayed else "moved"

    def run(self) -> None:
        self._in_place(self.olds)
        for depth in sorted({old.qualified.count(".") for old in self.olds}):
            level = [old for old in self.olds if old.qualified.count(".") == depth]
            self._in_place(level)
            level = [old for old in level if not old.is_local or (old.path, old.owner) in self._owners]
            self._elsewhere(level)

    def _in_place(self, olds: Sequence[Definition]) -> None:
        def closeness(old: Definition, new: Definition) -> float:
            """It tells overloads and other namesakes apart."""
            one, other = old.symbol, new.symbol
            same_head = one.signature_hash == other.signature_hash
            return 1 + 4 * (one.tree_hash == other.tree_hash) + 2 * same_head + (one.id == other.id)

        self._match(olds, lambda side, home: (home, side.name), closeness)

    def _elsewhere(self, olds: Sequence[Definition]) -> None:
        def twins(old: Definition, new: Definition) -> float:
            return 1 + (old.symbol.line == new.symbol.line) if is_telling(old) or in_one_spot(old, new) else 0

        def is_telling(old: Definition) -> bool:
            return old.words.total() >= _TELLING_WORDS

        def namesakes(old: Definition, new: Definition) -> float:
            if old.owner and new.owner and not is_telling(old) and old.owner != new.owner:
                return 0
            likeness = _likeness(old, new)
            return likeness if likeness >= _ALIKE_UNDER_ONE_NAME else 0

        def rewritten(old: Definition, new: Definition) -> float:
            likeness, near = _likeness(old, new), in_one_spot(old, new)
            enough = _ALIKE_UNDER_ONE_NAME if near else _ALIKE_UNDER_TWO_NAMES
            return likeness + near if likeness >= enough and (near or is_telling(old)) else 0

        def in_one_spot(old: Definition, new: Definition) -> bool:
            return old.path == new.path and any(
                _neighbour(old, step) == _neighbour(new, step) for step in (-1, 1)
            )

        self._match(olds, lambda side, home: (side.qualified, side.symbol.tree_hash), lambda old, new: 1)
        self._match(olds, lambda side, home: (side.name, side.family), namesakes)
        self._match(olds, lambda side, home: (home, side.symbol.tree_hash), twins)
        self._match(olds, lambda side, home: side.symbol.tree_hash, lambda old, new: is_telling(old))
        self._match(olds, lambda side, home: (home, side.family), rewritten)

    def _match(
        self,
        olds: Sequence[Definition],
        key: Callable[[Definition, tuple[str, str]], Hashable],
        score: Callable[[Definition, Definition], float],
    ) -> None:
        """Pairs those with equal keys and a score above 0, the best first."""
        waiting = set(self.olds)
        groups: dict[Hashable, tuple[list[Definition], list[Definition]]] = {}
        for old in filter(waiting.__contains__, olds):
            groups.setdefault(key(old, self._home(old)), ([], []))[0].append(old)
        for new in self.news if groups else ():
            if group := groups.get(key(new, (new.path, new.owner))):
                group[1].append(new)
        taken: set[Definition] = set()
        for befores, afters in groups.values():
            if len(befores) * len(afters) > _MOST_COMPARISONS:
                continue
            scored = [(score(old, new), old, new) for old in befores for new in afters]
            for points, old, new in sorted(scored, key=lambda item: -item[0]):
                if points and old not in taken and new not in taken:
                    taken |= {old, new}
                    self.pairs.append((old, new))
                    self._owners[old.path, old.qualified] = (new.path, new.qualified)
        self.olds = [old for old in self.olds if old not in taken]
        self.news = [new for new in self.news if new not in taken]


def _likeness(old: Definition, new: Definition) -> float:
    return 2 * (old.words & new.words).total() / (old.words.total() + new.words.total() or 1)


def _neighbour(definition: Definition, step: int) -> str:
    """The name of the definition before or after it, at its own level."""
    siblings = [symbol for symbol in definition.version.symbols if symbol.parent == definition.symbol.parent]
    index = siblings.index(definition.symbol) + step
    return siblings[index].name if 0 <= index < len(siblings) else ""


def _edit(old: Definition, new: Definition) -> str:
    if has_new_signature(old, new):
        return "signature"
    is_same = old.symbol.tree_hash == new.symbol.tree_hash
    return "" if is_same or (_may_open_a_block(old, new) and old.lines == new.lines) else "body"


def _may_open_a_block(*sides: Definition) -> bool:
    """Whether either is the first member of its parent."""
    return any(
        side.symbol.parent >= 0 and side.version.symbols[side.symbol.parent + 1] is side.symbol
        for side in sides
    )


def has_new_signature(old: Definition, new: Definition) -> bool:
    return old.symbol.signature_hash != new.symbol.signature_hash


def _without_echoes(pairs: list[Pair]) -> list[Pair]:
    """A class isn't edited just because a method is, nor is a local function news when its owner is."""
    sides = [side for pair in pairs if pair.change for side in pair[:2] if side]
    owners = {(side.path, side.owner) for side in sides}
    whole = {(side.path, side.qualified) for pair in pairs for side in pair[:2] if side and None in pair[:2]}

    def is_echo(old: Definition | None, new: Definition | None, change: str) -> bool:
        if old and new:
            has_changed_member = not owners.isdisjoint([(old.path, old.qualified), (new.path, new.qualified)])
            return change == "body" and has_changed_member and _own_hash(old) == _own_hash(new)
        return any(side and side.is_local and (side.path, side.owner) in whole for side in (old, new))

    return [pair._replace(change="") if is_echo(*pair) else pair for pair in pairs]


def _own_hash(definition: Definition) -> int:
    key = ("own text", definition.symbol.id)
    return int(definition.version.recall(key, lambda: xxh3_64_intdigest(_own_text(definition).encode())))


def _own_text(definition: Definition) -> str:
    """What lies outside its members, without what a formatter changes."""
    symbol, symbols = definition.symbol, definition.version.symbols
    numbers = set(range(symbol.head_end + 1, symbol.end_line + 1))
    for member in symbols:
        if member.parent >= 0 and symbols[member.parent] is symbol:
            numbers.difference_update(range(member.first_line, member.end_line + 1))
    lines = definition.version.lines()
    return re.sub(r"""[\s'",;()]""", "", "".join(lines[number - 1] for number in sorted(numbers)))


def signature(definition: Definition, *, decorated: bool = False) -> str:
    """On one line, with secrets masked."""
    symbol = definition.symbol
    start = symbol.line if decorated else symbol.name_line
    lines = mask_lines(definition.path, definition.version.lines(), start - 1, max(start, symbol.head_end))
    text = " ".join(" ".join(lines).split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    text = text.rstrip(" {:;")
    return text if len(text) <= _SIGNATURE_LENGTH else f"{text[:_SIGNATURE_LENGTH]}..."


def changes(pairs: Iterable[Pair]) -> list[Change]:
    """In the order of their files and lines."""
    found = []
    for old, new, change in pairs:
        if change and (shown := new or old):
            record = Change(shown.id, change, old.id if old and old.id != shown.id else None)
            if old and new and has_new_signature(old, new):
                decorated = signature(old) == signature(new)
                record = record._replace(
                    old_signature=signature(old, decorated=decorated),
                    new_signature=signature(new, decorated=decorated),
                )
            found.append((shown.path, shown.symbol.line, record))
    return [record for _, _, record in sorted(found, key=lambda item: (*item[:2], item[2].symbol))]
