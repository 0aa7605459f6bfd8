// The weather as it looks: the backdrop, the daylight, and what falls.

import { BufferAttribute, BufferGeometry, LineSegments, Vector3, Vector4 } from "three";

import type { Weather } from "../../pkg/emberfield";
import fallFragment from "./fall.frag?raw";
import fallVertex from "./fall.vert?raw";
import { shaded, uniforms } from "./shading";

const MOST_DROPS = 12_000;
const RAIN = new Vector4(0.7, 0.8, 0.95, 0.4);
const SNOW = new Vector4(1, 1, 1, 0.9);

const LOOKS: Record<Weather, { backdrop: string; daylight: number; drops: number; speed: number; ink: Vector4 }> = {
  clear: { backdrop: "#22344f, #64748c", daylight: 1, drops: 0, speed: 0, ink: RAIN },
  rain: { backdrop: "#232a35, #4b5563", daylight: 0.85, drops: 0.5, speed: 40, ink: RAIN },
  storm: { backdrop: "#12151d, #323947", daylight: 0.68, drops: 1, speed: 55, ink: RAIN },
  snow: { backdrop: "#3a4556, #7c8797", daylight: 0.95, drops: 0.5, speed: 4, ink: SNOW },
  blizzard: { backdrop: "#4c5563, #8e97a3", daylight: 0.85, drops: 1, speed: 10, ink: SNOW },
};

export class Sky {
  private readonly own = { extent: { value: new Vector3() }, speed: { value: 0 }, ink: { value: RAIN } };
  readonly fall = new LineSegments(
    new BufferGeometry(),
    shaded(fallVertex, fallFragment, { transparent: true, depthWrite: false }, this.own),
  );

  constructor(private readonly canvas: HTMLElement) {
    const heads = Array.from({ length: MOST_DROPS }, () => new Vector3().random().toArray());
    const ends = new Float32Array(heads.flatMap((head) => [...head, ...head]));
    this.fall.geometry.setAttribute("position", new BufferAttribute(ends, 3));
    Object.assign(this.fall, { frustumCulled: false, renderOrder: 2 });
  }

  show(weather: Weather, size: Vector3): void {
    const { backdrop, daylight, drops, speed, ink } = LOOKS[weather];
    this.canvas.style.background = `linear-gradient(${backdrop})`;
    uniforms.daylight.value = daylight;
    this.own.extent.value.copy(size).setY(size.y + 24);
    this.own.speed.value = speed;
    this.own.ink.value = ink;
    this.fall.visible = drops > 0;
    this.fall.geometry.setDrawRange(0, 2 * Math.floor(drops * Math.min(MOST_DROPS, size.x * size.z)));
  }
}
