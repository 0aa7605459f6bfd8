#!/usr/bin/env python3
"""Time a chain of 512 TNT blocks, buried in stone, on Minetest's server.

The server runs in a temporary world, on loopback, unannounced. The mod in
tnt_chain/ builds the scene and takes the times.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

MOD = Path(__file__).with_name("tnt_chain")
TNT_BLOCKS = 512
TIMEOUT_SECONDS = 300
LOOPBACK = "127.0.0.1"
SETTINGS = f"""\
bind_address = {LOOPBACK}
ipv6_server = false
server_announce = false
enable_tnt = true
mg_name = singlenode
fixed_map_seed = 1
server_unload_unused_data_timeout = {TIMEOUT_SECONDS}
"""


def free_port() -> int:
    """Return a UDP port that nothing on loopback is using."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def call_server(server: str, home: Path, *arguments: str) -> str:
    """Run the server to its end, with all its files in `home`; return its output."""
    finished = subprocess.run(
        [server, *arguments],
        env={**os.environ, "HOME": str(home)},
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    if finished.returncode != 0:
        sys.exit(f"{server} failed:\n{finished.stderr}")
    return finished.stdout


def time_chain(server: str, home: Path) -> dict[str, object]:
    """Run the chain in a new world and return the checked report."""
    version = call_server(server, home, "--version").split()[1]
    world, settings = home / "world", home / "minetest.conf"
    shutil.copytree(MOD, world / "worldmods" / MOD.name)
    (world / "world.mt").write_text("gameid = minetest\nbackend = sqlite3\n")
    settings.write_text(f"{SETTINGS}port = {free_port()}\n")
    call_server(server, home, "--world", str(world), "--config", str(settings))

    result = json.loads((world / "result.json").read_text())
    if result["tnt_blocks"] != TNT_BLOCKS or result.pop("tnt_left") != 0:
        sys.exit(f"the chain did not use up {TNT_BLOCKS} blocks: {result}")
    # Minetest writes every number as a decimal.
    for count in ("tnt_blocks", "explosions", "stone_broken"):
        result[count] = int(result[count])
    return {"peer": "minetest", "version": version, **result}


def main() -> None:
    """Print one JSON object."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--server", default="/usr/games/minetestserver", help="default: %(default)s"
    )
    server = parser.parse_args().server
    if shutil.which(server) is None:
        parser.error(f"cannot run {server}; on Debian, install minetest-server")
    with tempfile.TemporaryDirectory() as home:
        try:
            print(json.dumps(time_chain(server, Path(home))))
        except subprocess.TimeoutExpired as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
