"""The commands that place signs and work with them."""

from __future__ import annotations

from .declaration import Command

COMMANDS: tuple[Command, ...] = ()
