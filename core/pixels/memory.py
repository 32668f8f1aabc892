"""Lets a process that reads one large image after another use the same memory for each."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_MOST_KEPT_BYTES = 512 << 20


def keep_freed_memory() -> None:
    """Stop glibc handing large blocks back to the system. It holds for the whole process, for good.

    Having fresh pages mapped for every panorama takes a third as long again as decoding it.
    """
    if library := _glibc():
        library.mallopt(_M_MMAP_MAX, 0)
        library.mallopt(_M_TRIM_THRESHOLD, _MOST_KEPT_BYTES)


@contextmanager
def fresh_memory() -> Iterator[None]:
    """For a step that needs far more than any other, so that its peak and theirs don't add up."""
    _release_freed_memory()
    yield
    _release_freed_memory()


def _release_freed_memory() -> None:
    if library := _glibc():
        library.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
