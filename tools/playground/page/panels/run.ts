// Playing the eruption: the keys and the gamepad, and the state of the run.

import { Vector2 } from "three";

import type { Run } from "../../pkg/emberfield";
import { element, isTaken, setPairs, setText } from "../dom";
import type { Session } from "../session";

/** Start, in the standard gamepad mapping. */
const START_BUTTON = 9;
const DEAD_ZONE = 0.15;
const KEYS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};
const ENDINGS: Partial<Record<Run["phase"], string>> = {
  won: "Every pylon is armed. You won!",
  "lost:lava": "The lava got you.",
  "lost:bombs": "The bombs got you.",
};

export class RunPanel {
  private readonly held = new Set<string>();
  private startWasDown = false;

  constructor(private readonly session: () => Session) {
    element("run-restart", HTMLElement).addEventListener("click", () => session().restart());
    addEventListener("keydown", (event) => {
      if (isTaken(event) || !Object.values(KEYS).flat().includes(event.code) || !session().world.run) return;
      event.preventDefault();
      this.held.add(event.code);
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("blur", () => this.held.clear());
  }

  /** Reads the controls. Up is away from a camera that is turned by `azimuth` radians. */
  steer(azimuth: number): void {
    const pads = navigator.getGamepads().filter((pad) => pad !== null);
    const startIsDown = pads.some((pad) => pad.buttons[START_BUTTON]?.pressed);
    if (startIsDown && !this.startWasDown) this.session().restart();
    this.startWasDown = startIsDown;

    const isHeld = (codes: string[]): number => Number(codes.some((code) => this.held.has(code)));
    const direction = new Vector2(isHeld(KEYS.right) - isHeld(KEYS.left), isHeld(KEYS.down) - isHeld(KEYS.up));
    for (const stick of pads.map((pad) => new Vector2(pad.axes[0], pad.axes[1]))) {
      if (stick.length() > DEAD_ZONE) direction.add(stick);
    }
    this.session().world.walk(...direction.rotateAround(new Vector2(), -azimuth).toArray());
  }

  show(run: Run | undefined): void {
    const [ending, banner] = [run && ENDINGS[run.phase], element("ending", HTMLElement)];
    banner.hidden = !ending;
    if (ending) setText(banner, `${ending}\nPress R or Start to run again.`);
    element("run", HTMLElement).hidden = !run;
    if (!run) return;
    setPairs(element("run-status", HTMLDListElement), [
      ["pylons armed", `${run.pylons.filter((pylon) => pylon.armed).length} of ${run.pylons.length}`],
      ["heat points", "♥".repeat(run.heat_points).padEnd(3, "♡")],
      ["lava to the rim", `${Math.floor(100 * run.clock)}%`],
    ]);
  }
}
