"""Spreads a long job over the cores. The results, and their order, are those of one core."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
MOST_WORKERS = 8  # each needs about 100 MB


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, MOST_WORKERS)


def _start(setup: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process handles Ctrl-C
    setup()


def mapped(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], workers: int, setup: Callable[[], object] = tuple
) -> Iterator[Outcome]:
    """Like `map`. Only a few jobs are under way at once, so memory stays flat."""
    jobs = iter(jobs)
    if workers < 2:
        yield from map(work, jobs)
        return

    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor

    # Typst's threads do not survive a fork, so each worker starts afresh.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (setup,))
    try:
        running: deque[Future[Any]] = deque(pool.submit(work, job) for job in islice(jobs, 2 * workers))
        for later in chain(([job] for job in jobs), [[]] * len(running)):
            running.extend(pool.submit(work, job) for job in later)
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
