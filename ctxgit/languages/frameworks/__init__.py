"""Links that no import shows.

Each module has two halves. One reads a file: it offers what others may look for, and notes references
whose root is LINK. The other is the function that such a reference names, which finds its targets.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from ctxgit.languages.base import Linked


@cache
def load_link(name: str) -> Callable[..., Linked]:
    """`module.function`, which takes an Evaluator, the path of the reference's file, and its chains."""
    module, function = name.split(".")
    link: Callable[..., Linked] = getattr(import_module(f"{__name__}.{module}"), function)
    return link
