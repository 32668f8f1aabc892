"""The core's messages name options as the command line does. Here they go by their labels."""

from __future__ import annotations

import re

from ..core.options.commands import COMMANDS
from .appearance import tr

_LABELS = {
    f"--{option.name.replace('_', '-')}": option.label
    for command in reversed(COMMANDS.values())
    for option in command.options
}
_FLAG = re.compile(r"(?<![^ (])--[a-z0-9-]+")


def with_labels(message: str) -> str:
    return _FLAG.sub(lambda flag: f"“{tr(_LABELS[flag[0]])}”" if flag[0] in _LABELS else flag[0], message)
