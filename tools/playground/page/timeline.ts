// The moments that the player can go back to.

import type { Snapshot, World } from "../pkg/emberfield";

const MOST_MOMENTS = 120;
/** Snapshots share what has not changed, so they reach this only if the whole world is busy. */
const MOST_BYTES = 768 << 20;

export class Timeline {
  /** In order of tick. The first is the scene as it was loaded, and is never dropped. */
  private readonly moments: Snapshot[];

  constructor(private readonly world: World) {
    this.moments = [world.snapshot()];
  }

  get firstTick(): number {
    return this.moments[0]?.tick ?? 0;
  }

  get lastTick(): number {
    return Math.max(this.moments.at(-1)?.tick ?? 0, this.world.tick);
  }

  /** Keeps the present. When there are too many moments, the distant past grows sparser. */
  record(worldBytes: number): void {
    this.forgetAfter(this.world.tick - 1);
    this.moments.push(this.world.snapshot());
    const most = Math.max(3, Math.min(MOST_MOMENTS, MOST_BYTES / worldBytes));
    while (this.moments.length > most) this.moments.splice(this.leastMissed(), 1)[0]?.free();
  }

  /** Drops a future that will now not happen. */
  forgetAfter(tick: number): void {
    while (this.moments.length > 1 && (this.moments.at(-1)?.tick ?? 0) > tick) this.moments.pop()?.free();
  }

  /** Goes to the last moment at or before `tick`, or to the very start if there is none. */
  goTo(tick: number): void {
    const moment = this.moments.findLast((moment) => moment.tick <= tick) ?? this.moments[0];
    if (moment) this.world.restore(moment);
  }

  free(): void {
    for (const moment of this.moments.splice(0)) moment.free();
  }

  /** The inner moment whose loss leaves the smallest gap for its age. */
  private leastMissed(): number {
    const ticks = this.moments.map((moment) => moment.tick);
    const gap = (index: number): number => (ticks[index + 1] ?? Infinity) - (ticks[index - 1] ?? -Infinity);
    const losses = ticks.map((tick, index) => gap(index) / (this.world.tick - tick + 1));
    return losses.indexOf(Math.min(...losses));
  }
}
