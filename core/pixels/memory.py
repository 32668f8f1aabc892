"""Lets a process that reads one large image after another use the same memory for each."""

import ctypes
import platform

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


def release_freed_memory() -> None:
    """Hand back what is free now: scraps that are too small for a huge image would only add to its peak."""
    if library := _glibc():
        library.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
