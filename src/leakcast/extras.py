"""Import a library that only an extra installs."""

from importlib import import_module
from typing import Any

from leakcast.errors import InputError


def extra(module: str, name: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f'{module} is not installed. Run: pip install "leakcast[{name}]"'
        ) from None
