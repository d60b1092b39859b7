"""Work on every core, in bounded memory."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_BATCHES_WORTH_A_POOL = 4
_MAX_WORKERS = 16


def parallel_map(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """Like `map`. A few batches are done in this process, since starting others would take longer."""
    batches = iter(batches)
    first = list(islice(batches, _BATCHES_WORTH_A_POOL))
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if len(first) < _BATCHES_WORTH_A_POOL or cores == 1:
        yield from map(work, chain(first, batches))
        return

    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor

    workers = min(cores, _MAX_WORKERS)
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        running: deque[Future[Result]] = deque()
        for batch in chain(first, batches):
            running.append(pool.submit(work, batch))
            if len(running) > 8 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _start_worker() -> None:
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
