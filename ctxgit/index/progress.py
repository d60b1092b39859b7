"""A progress bar, for a terminal and for work that takes long enough to need one."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def progress(items: Sequence[T], doing: str, unit: str = "file", at_least: int = 200) -> Iterable[T]:
    if len(items) < at_least or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, since the parsers are forked meanwhile
    return tqdm(items, desc=doing, unit=unit, leave=False)
