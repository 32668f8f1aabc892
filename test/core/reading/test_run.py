import os
import signal
import time

import pytest

from streettext.core.errors import ImageError, StreetTextError
from streettext.core.reading.bundles import run_in_bundles
from streettext.core.reading.pool import LocalPool
from streettext.core.reading.run import Run


def outcomes(items, patience=60, bundle=None):
    def task(item):  # Local, so that it is sent to the workers whole.
        if item == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if item == "hang":
            time.sleep(600)
        if isinstance(item, Exception):
            raise item
        return item * 2

    pool = LocalPool(2, len(items))
    batches = (
        run_in_bundles(task, items, pool, bundle) if bundle else Run(task, items, pool, patience).batches()
    )
    return {str(item): outcome for batch in batches for item, outcome in batch}


@pytest.mark.parametrize(
    ("bad", "patience", "bundle"), [("crash", 60, None), ("hang", 0.5, None), ("crash", 60, 3)]
)
def test_an_image_that_ends_its_worker_fails_alone(bad, patience, bundle):
    results = outcomes([1, 2, bad, 3, 4, 5, 6], patience, bundle)
    assert "crashed a worker, or never ended" in str(results.pop(bad))
    assert results == {str(number): 2 * number for number in range(1, 7)}


def test_any_error_in_one_image_is_that_image_s():
    results = outcomes([ImageError("damaged"), ZeroDivisionError("odd"), 1])
    assert {key: str(value) for key, value in results.items()} == {
        "damaged": "damaged",
        "odd": "Reading it failed (ZeroDivisionError: odd).",
        "1": "2",
    }


def test_a_missing_engine_ends_the_run():
    with pytest.raises(StreetTextError, match="no engine"):
        outcomes([StreetTextError("no engine"), 1])
