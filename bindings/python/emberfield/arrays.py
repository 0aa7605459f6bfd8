"""What the numbers in arrays mean, and how callers' arrays become the kernel's."""

import enum
import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emberfield.errors import InvalidError, LimitError

AIR = 0
VOID = 65535
MOST_CELLS = 1 << 31

Cell = Sequence[int]
Item = TypeVar("Item", bound=np.generic)
Integer = TypeVar("Integer", bound=np.integer[Any])


class State(enum.IntFlag):
    """The bits of an array of states."""

    BURNING = 1
    WET = 2
    FROZEN = 4
    ELECTRIFIED = 8
    POISONED = 16
    SMOKING = 32
    HOT = 64
    COLD = 128


class EventKind(enum.IntEnum):
    """The `kind` of an event's record."""

    STATE = 0
    MATERIAL = 1
    BURNT = 2
    LIGHTNING = 3
    CELL = 4
    TOUCH_FIRE = 5
    LIT = 6
    EXPLOSION = 7
    BLAST = 8
    SWITCH = 9
    IMPACT = 10
    FAILED = 11


class Subject(enum.IntEnum):
    """The `subject` of an event's record: which of its `cell` and `body` it happened to."""

    NONE = 0
    CELL = 1
    BODY = 2


# The layout of `EventRecord` in the crate emberfield-query.
EVENT = np.dtype(
    [
        ("tick", "u8"),
        ("kind", "u1"),
        ("subject", "u1"),
        ("state", "u1"),
        ("on", "?"),
        ("cell", "i4", 3),
        ("body", "u8"),
        ("position", "f8", 3),
        ("impulse", "f8", 3),
        ("amount", "f8"),
        ("projectile", "u8"),
        ("fuse", "u4"),
        ("from", "u2"),
        ("to", "u2"),
    ]
)


def integers(name: str, values: ArrayLike, dtype: type[Integer]) -> NDArray[Integer]:
    """Return a contiguous array, copied only if need be. Refuse what the cast would alter."""
    given = np.asarray(values)
    with np.errstate(invalid="ignore"):
        cast: NDArray[Integer] = np.require(given, dtype, ["C", "A"])
    if given.dtype != dtype and not np.array_equal(cast, given):
        limits = np.iinfo(dtype)
        raise InvalidError(f"`{name}` must be whole numbers from {limits.min} to {limits.max}")
    return cast


def triples(name: str, values: NDArray[Item]) -> NDArray[Item]:
    """Return rows of x, y and z, or refuse another shape."""
    if values.size and (values.ndim != 2 or values.shape[1] != 3):
        raise InvalidError(f"`{name}` must have the shape (n, 3), not {values.shape}")
    return values.reshape(-1, 3)


def room(low: Cell, high: Cell, dtype: type[Item], out: NDArray[Item] | None) -> NDArray[Item]:
    """Return the array to read a box into: `out` if it is fit for that, or else a new one."""
    x, y, z = (abs(int(b) - int(a)) + 1 for a, b in zip(low, high, strict=True))
    shape = (y, z, x)
    if out is None:
        if math.prod(shape) > MOST_CELLS:
            raise LimitError(f"{math.prod(shape)} cells is over the limit of {MOST_CELLS}")
        return np.empty(shape, dtype)
    if out.shape != shape or out.dtype != dtype or not out.flags.carray:
        raise InvalidError(
            f"`out` must be writable, C-contiguous {dtype.__name__} of the shape {shape}"
        )
    return out
