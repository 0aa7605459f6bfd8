// The weather menu and the wind sliders.

import type { Settings, Weather } from "../../pkg/emberfield";
import { element } from "../dom";
import type { Session } from "../session";

const DEGREE = Math.PI / 180;

export class WeatherPanel {
  private readonly weather = element("weather", HTMLSelectElement);
  private readonly speed = element("wind-speed", HTMLInputElement);
  /** Degrees from +x towards +z. */
  private readonly heading = element("wind-heading", HTMLInputElement);
  private readonly arrow = element("wind-arrow", HTMLElement);

  constructor(session: () => Session) {
    this.weather.addEventListener("change", () =>
      session().apply({ do: "weather", preset: this.weather.value as Weather }),
    );
    for (const slider of [this.speed, this.heading]) {
      slider.addEventListener("input", () => {
        const [speed, heading] = [this.speed.valueAsNumber, this.heading.valueAsNumber * DEGREE];
        session().apply({ do: "set", wind: [speed * Math.cos(heading), 0, speed * Math.sin(heading)] });
      });
    }
  }

  show({ weather, wind: [x, , z] }: Settings): void {
    this.weather.value = weather;
    this.speed.valueAsNumber = Math.hypot(x, z);
    if (x !== 0 || z !== 0) this.heading.valueAsNumber = (Math.round(Math.atan2(z, x) / DEGREE) + 360) % 360;
    element("wind-reading", HTMLElement).textContent = `${Math.hypot(x, z).toFixed(0)} m/s`;
  }

  /** Points the arrow as the wind blows on screen, for a camera turned by `azimuth` radians. */
  turnArrow(azimuth: number): void {
    this.arrow.style.rotate = `${this.heading.valueAsNumber + 90 + azimuth / DEGREE}deg`;
  }
}
