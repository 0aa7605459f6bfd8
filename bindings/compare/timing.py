"""Time every feature through every interface, and check that all end with the same hash.

Each language has a small program that makes the calls that it reads, one to a line, and prints
the seconds that each took, and the hash after the call `hash`. `open` takes the path of a save,
and `apply` and `query` a JSON document. Calls that take a box get the whole world, and those that
take bytes get the last that a call returned.
"""

import argparse
import json
import math
import shlex
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from features import TICKS, Feature, apply, features, ticks

from emberfield import World

# The larger has ten times the cells and the fires.
FORESTS = [([333, 61, 301], 3), ([1053, 61, 952], 30)]
FOREST = Path(__file__).parents[2] / "tools/scene/scenes/forest.toml"
COMMAND_LINE = "command line"


@dataclass
class Trial:
    """A feature in one world."""

    feature: Feature
    save: Path
    best: dict[str, float] = field(default_factory=dict)
    hashes: dict[str, int] = field(default_factory=dict)

    def calls(self) -> list[str]:
        return [f"open {self.save}", *self.feature.before, *self.feature.timed, "hash"]

    def record(self, language: str, seconds: float, digest: str) -> None:
        self.best[language] = min(seconds, self.best.get(language, math.inf))
        self.hashes[language] = int(digest, 16)
        if len(set(self.hashes.values())) > 1:
            sys.exit(f"{self.feature.name}: the languages end with different hashes: {self.hashes}")


def trial(feature: Feature, start: bytes, folder: Path) -> Trial:
    world = World.from_save(start)
    if feature.prepare:
        feature.prepare(world)
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".save", delete=False) as file:
        file.write(world.save())
    return Trial(feature, Path(file.name))


def forest_trials(
    size: list[int], fires: int, wanted: Callable[[str], bool], folder: Path
) -> list[Trial]:
    scene = tomllib.loads(FOREST.read_text())
    scene["seed"], scene["size"], scene["terrain"]["fires"] = 2027, size, fires
    world = World.from_scene(scene)
    world.step(400)
    start = world.save()
    return [trial(feature, start, folder) for feature in features(world) if wanted(feature.name)]


def other_trials(models: Sequence[str], wanted: Callable[[str], bool], folder: Path) -> list[Trial]:
    """A box in which every cell differs from the last, and each model alight."""
    box = World((256,) * 3)
    box.write_materials((np.arange(256**3) % 7).astype(np.uint16).reshape((256,) * 3))
    clear = apply("fill", **box.query("world")["bounds"], material="air")
    pairs = [
        (Feature("write 256^3 cells", ["write"], ["materials", clear, "write", clear]), box),
        (Feature("read 256^3 cells", ["materials"]), box),
        *(
            (ticks(f"tick of {Path(model).name}", lambda world: world.step(200)), World.open(model))
            for model in models
        ),
    ]
    return [
        trial(feature, world.save(), folder) for feature, world in pairs if wanted(feature.name)
    ]


def run(command: Sequence[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def time_calls(language: str, command: Sequence[str], trials: Sequence[Trial]) -> None:
    script = "".join(f"{call}\n" for each in trials for call in each.calls())
    answers = map(str.split, run(command, script).splitlines())
    for each in trials:
        *made, (_, digest) = (next(answers) for _ in each.calls())
        seconds = sum(float(seconds) for seconds, _ in made[-len(each.feature.timed) :])
        each.record(language, seconds / each.feature.repeats, digest)


def time_command_line(program: Sequence[str], trials: Sequence[Trial]) -> None:
    """It can only tick."""
    for each in trials:
        if list(each.feature.timed) == ["step"] * TICKS:
            options = ["--warmup", str(len(each.feature.before)), "--ticks", str(TICKS), "--json"]
            report = json.loads(run([*program, "bench", str(each.save), *options]))
            last = report["runs"][-1]
            each.record(COMMAND_LINE, last["tick_ms"]["mean"] / 1000, last["hash"])


def print_table(languages: Sequence[str], rows: Sequence[Sequence[Trial]]) -> None:
    """The first language's milliseconds, and the others' times as multiples, in each world of a row."""
    first, *others = languages
    print(f"| | {first}, ms | {' | '.join(others)} |\n{'|---' * (len(languages) + 1)}|")
    for row in rows:
        cells = [" / ".join(f"{each.best[first] * 1000:.3g}" for each in row)]
        for language in others:
            ratios = [each.best.get(language, math.nan) / each.best[first] for each in row]
            cells.append(" / ".join(f"{ratio:.2f}" for ratio in ratios if not math.isnan(ratio)))
        print(f"| {row[0].feature.name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--through", nargs=2, action="append", required=True, metavar=("NAME", "COMMAND")
    )
    parser.add_argument("--only", default="", help="the features whose names hold this")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--small", action="store_true", help="leave out the larger forest")
    parser.add_argument("models", nargs="*", help="model files to burn as well")
    options = parser.parse_args()

    def wanted(name: str) -> bool:
        return options.only in name

    with tempfile.TemporaryDirectory() as name:
        sizes = FORESTS[: 1 if options.small else None]
        forests = [forest_trials(size, fires, wanted, Path(name)) for size, fires in sizes]
        rows = [*zip(*forests, strict=True), *zip(other_trials(options.models, wanted, Path(name)))]
        trials = [each for row in rows for each in row]
        # The languages take turns, so that a slow spell of the machine falls on all of them.
        for language, command in options.through * options.rounds:
            if language == COMMAND_LINE:
                time_command_line(shlex.split(command), trials)
            else:
                time_calls(language, shlex.split(command), trials)
    print_table([language for language, _ in options.through], rows)


if __name__ == "__main__":
    main()
