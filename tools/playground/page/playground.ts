// The playground: one session at a time, and the panels and the picture that follow it.

import type { Rules, Triple, World, WorldEvent } from "../pkg/emberfield";
import { element } from "./dom";
import { announce, complain } from "./notice";
import { Brush } from "./panels/brush";
import { Editor } from "./panels/editor";
import { showCell, showStatus } from "./panels/readings";
import { RunPanel } from "./panels/run";
import { Transport } from "./panels/transport";
import { WeatherPanel } from "./panels/weather";
import { type Listener, Session } from "./session";
import { View } from "./view/view";

/** Counting and hashing visit every chunk, so they run this seldom, and never for more than a tenth of the time. */
const READINGS_MS = 200;
/** A longer gap between frames, as in a hidden tab, is not made up for. */
const LONGEST_FRAME_SECONDS = 0.25;

export class Playground implements Listener {
  session: Session;
  private readonly current = (): Session => this.session;
  private readonly view = new View(element("view", HTMLCanvasElement));
  private readonly brush = new Brush(this.view, this.current, (cell) => this.inspect(cell));
  private readonly weather = new WeatherPanel(this.current);
  private readonly editor = new Editor(this.current);
  private readonly transport = new Transport(this.current);
  private readonly run = new RunPanel(this.current);
  private inspected: Triple | undefined;
  private shownRules: Rules | undefined;
  private areReadingsStale = true;
  private readingsDue = 0;
  private lastFrame = performance.now();

  constructor(world: World) {
    this.session = new Session(world, this);
    this.begin();
    element("close-inspector", HTMLElement).addEventListener("click", () => this.inspect(undefined));
    requestAnimationFrame(() => this.frame());
  }

  /** Plays another world. */
  open(world: World): void {
    const next = new Session(world, this);
    this.session.free();
    this.session = next;
    this.begin();
  }

  stepped(events: WorldEvent[]): void {
    const { world, rules } = this.session;
    this.areReadingsStale = true;
    for (const event of events) {
      this.view.flashes.start(event, world.tick / rules.settings.tick_rate, rules.settings.cell_size);
      if (event.kind === "failed") complain(`The command ${event.command} was refused: ${event.error}`);
    }
  }

  edited(): void {
    this.areReadingsStale = true;
    this.view.redraw();
  }

  private begin(): void {
    this.view.open(this.session);
    this.inspect(undefined);
    this.edited();
    announce(this.session.world.warnings.join("\n"));
  }

  private inspect(cell: Triple | undefined): void {
    this.inspected = cell;
    this.view.markers.showInspected(cell);
    showCell(this.session, cell);
  }

  private frame(): void {
    requestAnimationFrame(() => this.frame());
    const now = performance.now();
    const elapsed = Math.min((now - this.lastFrame) / 1000, LONGEST_FRAME_SECONDS);
    this.lastFrame = now;
    this.run.steer(this.view.azimuth);
    try {
      this.session.advance(elapsed);
    } catch (error) {
      this.session.playing = false;
      complain(error);
    }
    const run = this.session.world.run;
    this.view.draw(this.session, run, elapsed);
    this.run.show(run);
    this.transport.show();
    this.weather.turnArrow(this.view.azimuth);
    if (this.shownRules !== this.session.rules) this.showRules();
    if (this.areReadingsStale && (now >= this.readingsDue || !this.session.playing)) this.showReadings();
  }

  private showRules(): void {
    const { rules } = this.session;
    this.brush.show(rules);
    this.editor.show(rules);
    this.weather.show(rules.settings);
    this.shownRules = rules;
  }

  private showReadings(): void {
    const start = performance.now();
    showStatus(this.session);
    showCell(this.session, this.inspected);
    this.readingsDue = start + Math.max(READINGS_MS, 10 * (performance.now() - start));
    this.areReadingsStale = false;
  }
}
