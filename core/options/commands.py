"""Every command, by name."""

from . import indexing, search, signs

COMMANDS = {command.name: command for topic in (indexing, search, signs) for command in topic.COMMANDS}
