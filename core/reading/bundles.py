"""Running items a few to a task, where each task costs a scheduler more than storing its result does."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import islice

from ..errors import ImageError
from .pool import Pool
from .run import Item, Result, Run, image_error


def run_in_bundles(
    task: Callable[[Item], Result], items: Iterable[Item], pool: Pool, size: int
) -> Generator[list[tuple[Item, Result | ImageError]], None, None]:
    """As `Run.batches`. A bundle that ends its worker is run again an item at a time, to fail just one."""
    waiting, suspects = iter(items), list[Item]()
    bundles = iter(lambda: list(islice(waiting, size)), [])
    with closing(Run(partial(_each, task), bundles, pool).batches()) as batches:
        for batch in batches:
            finished: list[tuple[Item, Result | ImageError]] = []
            for bundle, outcomes in batch:
                if isinstance(outcomes, ImageError):
                    suspects += bundle
                else:
                    finished += zip(bundle, outcomes, strict=True)
            yield finished
    if suspects:
        yield from Run(task, suspects, pool).batches()


def _each(task: Callable[[Item], Result], bundle: list[Item]) -> list[Result | ImageError]:
    outcomes: list[Result | ImageError] = []
    for item in bundle:
        try:
            outcomes.append(task(item))
        except Exception as error:
            outcomes.append(image_error(error))
    return outcomes
