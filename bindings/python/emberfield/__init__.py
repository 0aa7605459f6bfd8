"""Heat, fire, electricity, water, ice, poison, explosions and wind in voxel worlds.

The same rules, seed and commands give the same hash and events as in any other language.
"""

from emberfield._native import Mirror, Snapshot
from emberfield.arrays import AIR, EVENT, VOID, EventKind, State, Subject
from emberfield.errors import (
    EmberfieldError,
    InvalidError,
    LimitError,
    OutsideWorldError,
    PoisonedError,
    StaleBodyError,
    UnavailableError,
    UnknownError,
    UnreadableError,
)
from emberfield.world import World, step_all

__all__ = [
    "AIR",
    "EVENT",
    "VOID",
    "EmberfieldError",
    "EventKind",
    "InvalidError",
    "LimitError",
    "Mirror",
    "OutsideWorldError",
    "PoisonedError",
    "Snapshot",
    "StaleBodyError",
    "State",
    "Subject",
    "UnavailableError",
    "UnknownError",
    "UnreadableError",
    "World",
    "step_all",
]
