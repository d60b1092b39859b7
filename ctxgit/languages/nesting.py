"""Steps that hold other chains, such as a call's arguments. They are strings, as every step is."""

from collections.abc import Sequence
from functools import lru_cache

from ctxgit.model import Chain

# A nested step has one of these labels, or MAPPING, TUPLE, RECORD or CALLABLE to build such a value.
OF = "of"  # gives a class or an instance its type arguments
EITHER = "either"  # any of the chains: a union of types
BRANCHES = "branches"  # the same for a condition's values, of which an unknown one may be any function
ARGUMENTS = "arguments"  # chooses among overloads
OVERRIDDEN = "overridden"  # keeps the methods that the function in its one chain overrides
# Those two are joined to the step before them, which so stays the chain's last: `name/ARITY/NESTED`.
# A number makes that type parameter of a definition, and its one chain is the bound.

# Each level of nesting has its own two separators, the first of which also begins and ends the step.
_SEPARATORS = [(chr(code), chr(code + 1)) for code in range(0x0E, 0x1A, 2)]
MARKS = frozenset(outer for outer, _ in _SEPARATORS)
_LONGEST_PART = 1500  # characters: substituting locals into one another could double a step each time
_SPACES = bytes.maketrans("".join(map("".join, _SEPARATORS)).encode(), b" " * 2 * len(_SEPARATORS))


def nested(label: str, chains: Sequence[Chain]) -> str:
    """A chain that is too deep or too long to hold becomes the empty one."""
    level, kept = 0, []
    for chain in chains:
        if not "".join(chain).isprintable() and (inner := [step for step in chain if step[-1:] in MARKS]):
            above = (max([ord(step[-1]) for step in inner]) - 0x0E) // 2 + 1
            if above == len(_SEPARATORS) or sum(map(len, inner)) > _LONGEST_PART:
                chain, above = (), 0
            level = max(level, above)
        kept.append(chain)
    outer, within = _SEPARATORS[level]
    return outer.join(["", label, *map(within.join, kept), ""])


@lru_cache(4096)
def unnested(step: str) -> tuple[str, tuple[Chain, ...]]:
    label, *parts = step.removeprefix(step[-1]).split(step[-1])[:-1]
    within = chr(ord(step[-1]) + 1)
    return label, tuple([tuple(part.split(within)) if within in part else () for part in parts])


def without_separators(source: bytes) -> bytes:
    """No name or string that is read from it can then pass for a nested step."""
    return source.translate(_SPACES)
