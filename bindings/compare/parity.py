"""Check that parity.toml gives one hash and one list of events in every language.

Takes the command line's path, and then a command for each other program. Each is given the scene
and a tick count, and prints every tick's events as JSON and then the hash.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from emberfield import World

SCENE = Path(__file__).with_suffix(".toml")


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], encoding="utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "events.jsonl")
        report = json.loads(output(sys.argv[1], "run", SCENE, "--json", "--events", file))
        events = [json.loads(line) for line in file.read_text("utf-8").splitlines()]

    world = World.open(SCENE)
    world.step(report["tick"])
    runs = {"Python": (f"{world.hash():016x}", world.events())}
    for command in sys.argv[2:]:
        *ticks, digest = output(*shlex.split(command), SCENE, report["tick"]).splitlines()
        runs[command] = digest, [event for tick in ticks for event in json.loads(tick)]

    for name, run in runs.items():
        if not events or run != (report["hash"], events):
            sys.exit(f"{name} differs from the command line: {run[0]}, {len(run[1])} events")
        print(f"{name}: hash {run[0]} and {len(events)} events, as from the command line")


if __name__ == "__main__":
    main()
