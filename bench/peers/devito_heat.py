"""Time Devito on Emberfield's heat equation, in float32, through eight materials.

    dT/dt = (sum over six faces of min(k, k_n) * (T_n - T) - cooling * T) / inertia

The walls of the cube conduct nothing. Short trials choose Devito's padding and
block size; they and the compiler are not timed.
"""

import argparse
import json
from dataclasses import dataclass

import devito
import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.float32]
Block = tuple[int, int]

DT = 1 / 20
# One column for each material. The first is at the stable limit, tick rate / 12.
CONDUCTIVITY = np.array([20 / 12, 0.02, 0.15, 0.15, 0.05, 0.6, 1.0, 0.3], np.float32)
COOLING = np.array([0.2, 1.0, 0.2, 0.15, 0.4, 0.5, 0.1, 0.3], np.float32)
INERTIA = np.array([1.0, 1.0, 1.0, 2.0, 4.0, 8.0, 3.0, 1.5], np.float32)

HOTTEST = 1000
MIN_SIZE, MAX_SIZE = 32, 1024
CHECKED_EDGE = 24
CELLS_PER_TRIAL = 100_000_000


def numpy_step(heat: Cells, materials: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Return the next tick of an insulated box, straight from the equation."""
    k = CONDUCTIVITY[materials]
    inflow = np.zeros(heat.shape)
    for axis in range(3):
        t, c, into = (np.moveaxis(field, axis, 0) for field in (heat, k, inflow))
        flux = np.minimum(c[:-1], c[1:]) * (t[1:] - t[:-1])
        into[:-1] += flux
        into[1:] -= flux
    rate = (inflow - COOLING[materials] * heat) / INERTIA[materials]
    return np.asarray(heat + DT * rate, np.float64)


class Stencil:
    """The equation as a Devito operator over one cube of random materials."""

    def __init__(self, size: int, threads: int, *, padded: bool) -> None:
        devito.configuration["autopadding"] = padded
        self.size, self.threads = size, threads
        self.random = np.random.default_rng(1)
        shape = (size, size, size)
        self.materials = self.random.integers(len(INERTIA), size=shape, dtype=np.uint8)
        grid = devito.Grid(shape, dtype=np.float32)

        def trait(name: str, table: Cells, halo: int = 0) -> devito.Function:
            field = devito.Function(name=name, grid=grid, space_order=halo)
            field.data[:] = table[self.materials]
            return field

        # The halo of k stays zero, which insulates the walls.
        k = trait("k", CONDUCTIVITY, halo=1)
        kept = trait("kept", np.asarray(1 - DT * COOLING / INERTIA, np.float32))
        gain = trait("gain", np.asarray(DT / INERTIA, np.float32))
        heat = self.heat = devito.TimeFunction(name="T", grid=grid, space_order=1)
        faces = [{d: d + side * d.spacing} for d in grid.dimensions for side in (-1, 1)]
        inflow = sum(devito.Min(k, k.subs(n)) * (heat.subs(n) - heat) for n in faces)
        # Left alone, Devito stores the minima in three more arrays, which is slower
        # than taking them again. Traits held as small integers are slower too.
        self.operator = devito.Operator(
            devito.Eq(heat.forward, kept * heat + gain * inflow),
            opt=("advanced", {"cire-mingain": 1_000_000}),
        )
        self.reheat()

    def reheat(self) -> None:
        """Give every cell a random temperature."""
        self.heat.data[0] = HOTTEST * self.random.random(self.materials.shape, np.float32)

    def run(self, ticks: int, block: Block) -> float:
        """Advance by `ticks`; return cells per second, by Devito's own timers."""
        summary = self.operator.apply(
            time_m=0,
            time_M=ticks - 1,
            nthreads=self.threads,
            x0_blk0_size=block[0],
            y0_blk0_size=block[1],
        )
        return float(self.size**3 * ticks / sum(summary.timings.values()))

    def check(self, block: Block) -> None:
        """Compare one tick with numpy, in two opposite corners of the cube."""
        self.reheat()
        self.run(1, block)
        before, after = np.asarray(self.heat.data)
        for end in (slice(CHECKED_EDGE), slice(None, -CHECKED_EDGE - 1, -1)):
            corner = (end, end, end)
            expected = numpy_step(before[corner], self.materials[corner])
            # The corner's inner faces are no walls in the whole cube.
            np.testing.assert_allclose(
                after[corner][:-1, :-1, :-1], expected[:-1, :-1, :-1], atol=1e-3
            )


@dataclass(frozen=True, order=True)
class Trial:
    """One choice of settings, ordered by its speed."""

    cells_per_second: float
    padded: bool
    block: Block


def best_trial(size: int, threads: int, *, padded: bool) -> Trial:
    """Try block sizes from small tiles to one slab for each thread."""
    stencil = Stencil(size, threads, padded=padded)
    ticks = min(max(CELLS_PER_TRIAL // size**3, 2), 100)
    slab = -(-size // threads)
    shapes = [(8, 8), (16, 32), (32, 64), (slab, 32), (8, size), (32, size), (slab, size)]
    blocks = sorted({(min(x, size), min(y, size)) for x, y in shapes})
    stencil.run(2, blocks[0])  # Compiles, and touches every page.
    return max(Trial(stencil.run(ticks, block), padded, block) for block in blocks)


def main() -> None:
    """Print one JSON object."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--size", type=int, default=128, help="cells along an edge")
    parser.add_argument("--threads", type=int, default=1, help="OpenMP threads")
    parser.add_argument("--ticks", type=int, default=100, help="ticks to time")
    args = parser.parse_args()
    if not MIN_SIZE <= args.size <= MAX_SIZE:
        parser.error(f"--size must be from {MIN_SIZE} to {MAX_SIZE}")
    if not 1 <= args.threads <= 1024:
        parser.error("--threads must be from 1 to 1024")
    if args.ticks < 1:
        parser.error("--ticks must be at least 1")

    devito.configuration["language"] = "openmp"
    devito.configuration["log-level"] = "ERROR"
    trials = []
    for padded in (False, True):
        trials.append(best_trial(args.size, args.threads, padded=padded))
        devito.clear_cache(force=True)  # Frees the trial's arrays.
    best = max(trials)
    stencil = Stencil(args.size, args.threads, padded=best.padded)
    stencil.check(best.block)
    report = {
        "peer": "devito",
        "version": devito.__version__,
        "size": args.size,
        "threads": args.threads,
        "cells_per_second": stencil.run(args.ticks, best.block),
        "block": best.block,
        "padded": best.padded,
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
