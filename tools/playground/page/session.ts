// A world being played: its clock, its history, and the one way in for changes.

import type { Command, Rules, Triple, World, WorldEvent } from "../pkg/emberfield";
import { Timeline } from "./timeline";

/** Ticks stop for the frame after this long, so a heavy world runs slow and the page stays live. */
const FRAME_BUDGET_MS = 12;
const TICKS_AVERAGED = 20;
const MOST_CELLS = 2 ** 27;

export interface Listener {
  /** A tick ran. */
  stepped(events: WorldEvent[]): void;
  /** Something other than a tick changed the world. */
  edited(): void;
}

export class Session {
  playing = true;
  speed = 1;
  rules: Rules;
  readonly size: Triple;
  readonly timeline: Timeline;
  private tickTimes: number[] = [];
  private ticksOwed = 0;
  private rulesEdition: number;

  constructor(
    readonly world: World,
    private readonly listener: Listener,
  ) {
    const { size } = world;
    if (!size || size[0] * size[1] * size[2] > MOST_CELLS) {
      world.free();
      throw new Error(`The page shows worlds that have a size, of up to ${MOST_CELLS.toLocaleString("en")} cells.`);
    }
    this.size = size;
    this.rules = world.query({ ask: "rules" });
    this.rulesEdition = world.rulesEdition;
    this.timeline = new Timeline(world);
  }

  /** The mean time of the last few ticks, without meshing or drawing. */
  get tickMs(): number {
    return this.tickTimes.reduce((sum, time) => sum + time, 0) / Math.max(this.tickTimes.length, 1);
  }

  /** Simulated time, which moves smoothly between ticks. */
  get seconds(): number {
    return (this.world.tick + this.ticksOwed) / this.rules.settings.tick_rate;
  }

  /** Runs the ticks that are due after this much real time. */
  advance(seconds: number): void {
    if (!this.playing) return;
    const deadline = performance.now() + FRAME_BUDGET_MS;
    this.ticksOwed += seconds * this.speed * this.rules.settings.tick_rate;
    for (; this.ticksOwed >= 1 && performance.now() < deadline; this.ticksOwed -= 1) this.step();
    this.ticksOwed %= 1;
  }

  step(): void {
    const { world } = this;
    this.timeline.forgetAfter(world.tick);
    const start = performance.now();
    world.step();
    this.tickTimes = [...this.tickTimes.slice(1 - TICKS_AVERAGED), performance.now() - start];
    if (world.tick % this.rules.settings.tick_rate === 0)
      this.timeline.record(world.query({ ask: "stats" }).memory_bytes);
    // A scene's scheduled commands can change the weather or the rules.
    if (this.rulesEdition !== world.rulesEdition) this.changed();
    this.listener.stepped(world.query({ ask: "events" }));
  }

  apply(command: Command): void {
    this.world.apply(command);
    this.branch();
  }

  define(document: string): void {
    this.world.define(document);
    this.branch();
  }

  /** Pauses at the last kept moment at or before `tick`. Later ones stay until the world moves on. */
  goTo(tick: number): void {
    this.playing = false;
    this.timeline.goTo(tick);
    this.changed();
  }

  /** Starts again from the scene as it was loaded. */
  restart(): void {
    this.goTo(-1);
    this.timeline.forgetAfter(-1);
    this.playing = true;
  }

  free(): void {
    this.timeline.free();
    this.world.free();
  }

  private branch(): void {
    this.timeline.forgetAfter(this.world.tick);
    this.changed();
  }

  private changed(): void {
    if (this.rulesEdition !== this.world.rulesEdition) this.rules = this.world.query({ ask: "rules" });
    this.rulesEdition = this.world.rulesEdition;
    this.listener.edited();
  }
}
