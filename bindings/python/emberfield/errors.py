"""Why a call was refused. A refusal changes nothing."""


class EmberfieldError(Exception):
    """Any refusal."""


class InvalidError(EmberfieldError, ValueError):
    """A value, a document or a scene that makes no sense."""


class UnknownError(EmberfieldError, LookupError):
    """A name or a material id that nothing has."""


class StaleBodyError(EmberfieldError, LookupError):
    """The id of a body that is gone, or never was."""


class OutsideWorldError(EmberfieldError, IndexError):
    """A cell beyond the world's size."""


class LimitError(EmberfieldError, ValueError):
    """More of something than a limit or the memory budget allows."""


class UnreadableError(EmberfieldError, ValueError):
    """A save, region, delta or replay that cannot be read."""


class UnavailableError(EmberfieldError, RuntimeError):
    """A SIMD level or a thread count that cannot be had."""


class PoisonedError(EmberfieldError, RuntimeError):
    """A bug left the world half stepped. Restore a snapshot or load a save."""
