// Pause, step, rewind and restart, by button and by key.

import { element, isTaken, setText } from "../dom";
import { complain } from "../notice";
import type { Session } from "../session";

export class Transport {
  private readonly play = element("play", HTMLButtonElement);
  private readonly timeline = element("timeline", HTMLInputElement);
  private readonly speed = element("speed", HTMLSelectElement);

  constructor(private readonly session: () => Session) {
    const actions: [button: string, key: string, action: (session: Session) => void][] = [
      ["play", " ", (session) => (session.playing = !session.playing)],
      ["step", ".", stepOnce],
      ["rewind", ",", (session) => session.goTo(session.world.tick - session.rules.settings.tick_rate / 2)],
      ["restart", "r", (session) => session.restart()],
    ];
    for (const [button, key, action] of actions) {
      element(button, HTMLElement).addEventListener("click", () => action(session()));
      addEventListener("keydown", (event) => {
        // Space on a button that was reached by keyboard presses that button.
        const presses = key === " " && event.target instanceof Element && event.target.matches("button, select");
        if (event.key.toLowerCase() !== key || isTaken(event) || presses) return;
        event.preventDefault();
        action(session());
      });
    }
    // A control that kept the focus after a click would swallow the keys that play the game.
    addEventListener("click", ({ target, detail }) => {
      if (detail > 0 && target instanceof HTMLButtonElement) target.blur();
    });
    this.timeline.addEventListener("input", () => session().goTo(this.timeline.valueAsNumber));
    this.speed.addEventListener("change", () => (session().speed = Number(this.speed.value)));
  }

  show(): void {
    const { playing, speed, timeline, world, rules } = this.session();
    setText(this.play, playing ? "Pause" : "Play");
    setText(element("clock", HTMLElement), `${(world.tick / rules.settings.tick_rate).toFixed(1)} s`);
    if (this.speed.value !== String(speed)) this.speed.value = String(speed);
    Object.assign(this.timeline, { min: timeline.firstTick, max: timeline.lastTick, value: world.tick });
  }
}

function stepOnce(session: Session): void {
  session.playing = false;
  try {
    session.step();
  } catch (error) {
    complain(error);
  }
}
