"""Timing a whole program."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    core_seconds: float
    megabytes: float


def time_program(command: Sequence[object]) -> Cost:
    """Through a small process in between, since a child's peak memory starts at its parent's."""
    between = [sys.executable, "-I", "-S", __file__]
    result = subprocess.run([*between, *map(str, command)], capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{command[0]} failed:\n{result.stderr[-2000:]}")
    return Cost(*json.loads(result.stdout))


if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=sys.stderr).pid, 0)
    cost = Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
    print(json.dumps(cost))
    sys.exit(bool(status))
