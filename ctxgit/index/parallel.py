"""Work on every core, in bounded memory."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_BATCHES_WORTH_A_POOL = 4
_MAX_WORKERS = 16
_FORKS = sys.platform == "linux"  # elsewhere it is missing, or unsafe beside the system's libraries

_work: Callable[[Any], Any]  # in a worker


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def parallel_map(
    work: Callable[[Batch], Result], batches: Iterable[Batch], *, needs_our_memory: bool = False
) -> Iterator[Result]:
    """Like `map`. A few batches are done in this process, since starting others would take longer."""
    batches = iter(batches)
    first = list(islice(batches, _BATCHES_WORTH_A_POOL))
    cores = _cores()
    if len(first) < _BATCHES_WORTH_A_POOL or cores == 1 or (needs_our_memory and not _FORKS):
        yield from map(work, chain(first, batches))
        return

    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor

    workers = min(cores, _MAX_WORKERS)
    context = multiprocessing.get_context("fork" if _FORKS else "spawn")
    with ProcessPoolExecutor(workers, context, _start_worker, (work,)) as pool:
        running: deque[Future[Result]] = deque()
        for batch in chain(first, batches):
            running.append(pool.submit(_do, batch))
            if len(running) > 8 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def on_a_spare_core(work: Callable[[], object]) -> Iterator[None]:
    """Tries `work` in another process during the block. It may not be done, so it can only warm a cache."""
    if not _FORKS or _cores() == 1:
        yield
        return
    import multiprocessing

    def quietly() -> None:
        _start_worker(lambda batch: None)
        try:
            work()
        finally:
            os._exit(0)

    process = multiprocessing.get_context("fork").Process(target=quietly, daemon=True)
    process.start()
    yield
    process.join()


def _do(batch: Any) -> Any:
    return _work(batch)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    import gc
    import multiprocessing
    import signal
    import threading

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()
