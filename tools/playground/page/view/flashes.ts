// Fireballs and lightning bolts: events that are over in a tick, kept on screen for a moment.

import {
  AdditiveBlending,
  type BufferGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "three";

import type { WorldEvent } from "../../pkg/emberfield";

const LIFE_SECONDS = 0.45;
const MOST_FLASHES = 48;
const BOLT_HEIGHT = 200;
const fireball = new IcosahedronGeometry(1, 3);
const bolt = new CylinderGeometry(0.5, 0.2, BOLT_HEIGHT, 5).translate(0, BOLT_HEIGHT / 2, 0);

interface Flash {
  mesh: Mesh<BufferGeometry, MeshBasicMaterial>;
  born: number;
  /** Its scale at an age from 0 to 1. */
  scale: (age: number) => number;
}

export class Flashes extends Group {
  private flashes: Flash[] = [];

  start(event: WorldEvent, seconds: number, cellSize: number): void {
    const flash = (geometry: BufferGeometry, color: string, metres: number[], scale: Flash["scale"]): void => {
      const mesh = new Mesh(
        geometry,
        new MeshBasicMaterial({ color, transparent: true, depthWrite: false, blending: AdditiveBlending }),
      );
      mesh.position.copy(new Vector3().fromArray(metres).divideScalar(cellSize));
      this.flashes.push({ mesh, born: seconds, scale });
      this.add(mesh);
    };
    if (this.flashes.length >= MOST_FLASHES) return;
    if (event.kind === "explosion")
      flash(fireball, "#ff9a3c", event.position, (age) => event.power * (0.5 + 0.7 * Math.sqrt(age)));
    if (event.kind === "lightning") flash(bolt, "#e4e0ff", event.position, () => 1);
  }

  /** Ages the flashes. One that has ended, or that a rewind has undone, goes. */
  show(seconds: number): void {
    this.flashes = this.flashes.filter(({ mesh, born, scale }) => {
      const age = (seconds - born) / LIFE_SECONDS;
      const isAlive = age >= 0 && age < 1;
      if (!isAlive) mesh.removeFromParent().material.dispose();
      else mesh.scale.setScalar(scale(age));
      mesh.material.opacity = (1 - age) ** 2;
      return isAlive;
    });
  }
}
