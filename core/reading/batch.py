"""Reading captures in the best place: here, in local workers, or on a cluster."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import loky

from ..capture import Capture, ServicePicture
from ..errors import ImageError
from ..options.reading import ReadingSettings, WorkerSettings
from ..pixels.opening import prefetch
from .pool import LocalPool, prepare_to_read
from .reading import Reading, read_capture
from .run import Run, image_error

DOWNLOADS_AT_ONCE = 4


@dataclass(frozen=True)
class Errand:
    """A capture to read, under a number that is the caller's own."""

    number: int
    capture: Capture
    explain: Path | None = None


Outcomes = Generator[list[tuple[Errand, Reading | ImageError]], None, None]


def read_many(
    errands: Iterable[Errand], count: int, settings: ReadingSettings, workers: WorkerSettings
) -> Outcomes:
    """Batches of outcomes, as `Run` gives them. Closing it stops the workers."""
    if workers.scheduler:
        from .cluster import read_on_cluster

        return read_on_cluster(errands, count, settings, workers.scheduler)
    pool = LocalPool(workers.workers, count)
    return Run(partial(run_errand, settings), _downloading_ahead(errands), pool).batches()


def read_one(errand: Errand, settings: ReadingSettings, workers: WorkerSettings) -> Outcomes:
    """The same for a lone image that someone is waiting for. Starting a worker would take longer than it."""
    prepare_to_read(workers.workers or loky.cpu_count())
    try:
        outcome: Reading | ImageError = run_errand(settings, errand)
    except Exception as error:
        outcome = image_error(error)
    yield [(errand, outcome)]


def run_errand(settings: ReadingSettings, errand: Errand) -> Reading:
    return read_capture(errand.capture, settings, errand.explain)


def _downloading_ahead(errands: Iterable[Errand]) -> Iterator[Errand | None]:
    """Each errand once its picture is in the cache, and None while waiting for that."""
    downloads = ThreadPoolExecutor(DOWNLOADS_AT_ONCE)
    ahead: deque[tuple[Errand, Future[None]]] = deque()

    def leave(most: int) -> Iterator[Errand | None]:
        while len(ahead) > most:
            # A download that failed is tried again by the worker, which reports why.
            yield ahead.popleft()[0] if wait([ahead[0][1]], timeout=0.05).done else None

    try:
        for errand in errands:
            if isinstance(errand.capture.locator, ServicePicture):
                ahead.append((errand, downloads.submit(prefetch, errand.capture.locator)))
                yield from leave(2 * DOWNLOADS_AT_ONCE)
            else:
                yield errand
        yield from leave(0)
    finally:
        downloads.shutdown(wait=False, cancel_futures=True)
