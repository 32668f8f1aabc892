"""Core-seconds and peak memory, on Linux. It needs only the standard library, so the peers can use it too."""

import json
import resource
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

# A word is (text, confidence, quad), and a line is (quad, words).
PlainLine = tuple[Any, list[tuple[str, float, Any]]]


def core_seconds() -> float:
    """The user and system time so far of this process and of its children that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def peak_megabytes() -> float:
    """The most memory that this process, or any one child that has ended, has held."""
    # This process's own `ru_maxrss` would start at its parent's.
    own = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return max(int(own), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) * 1024 / 1e6


def serve(read: Callable[[Path], list[PlainLine]]) -> None:
    """Read the images listed on standard input, and print a JSON line for each. Start-up is left out."""
    for path in json.load(sys.stdin):
        start = core_seconds()
        lines = read(Path(path))
        cost = {"seconds": core_seconds() - start, "megabytes": peak_megabytes()}
        print(json.dumps({"lines": lines} | cost), flush=True)
