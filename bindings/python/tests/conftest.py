import pytest

from emberfield import World


@pytest.fixture
def meadow() -> World:
    """A floor of grass over four chunks, with nine cells burning where they meet."""
    world = World((40, 4, 40), document={"settings": {"cell_events": ["state"]}})
    world.fill((0, 0, 0), (39, 0, 39), "grass")
    assert world.ignite((32, 0, 32), range=1) == 9
    return world
