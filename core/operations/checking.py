"""Holds an operation's arguments to what its command declares, whoever calls it."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from ..options.commands import COMMANDS
from ..options.values import converted

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def command(operation: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    options = {option.name: option for option in COMMANDS[operation.__name__.replace("_", "-")].options}
    signature = inspect.signature(operation)

    @wraps(operation)
    def checked(*positional: Arguments.args, **named: Arguments.kwargs) -> Result:
        given = signature.bind(*positional, **named)
        for name, value in given.arguments.items():
            if name in options and value is not None:
                given.arguments[name] = converted(options[name], value)
        return operation(*given.args, **given.kwargs)

    return checked
