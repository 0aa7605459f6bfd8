"""Python values as the text of commands, queries and mods."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from emberfield.errors import InvalidError

Document = str | Mapping[str, Any]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a document cannot hold a {type(value).__name__}")


# `json.dumps` would make one for each document, which takes as long as encoding a short one.
_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False)


def text(document: Document) -> str:
    """Return TOML or JSON as it is, and a mapping as JSON."""
    if isinstance(document, str):
        return document
    try:
        return _ENCODER.encode(document)
    except ValueError as error:
        raise InvalidError(str(error)) from None


def spelt(tag: str, what: Document, keys: Mapping[str, Any]) -> str:
    """Return a command or a query that is given whole, or as its name and keywords.

    A keyword loses a trailing underscore, so that `from_` stands for `from`.
    """
    whole = {tag: what} if isinstance(what, str) else what
    return text({**whole, **{key.removesuffix("_"): value for key, value in keys.items()}})
