// What a player of the eruption must be able to find: themselves, the pylons, and where bombs will land.

import {
  type BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  RingGeometry,
} from "three";

import type { Run, Triple } from "../../pkg/emberfield";

/** Seen through the mountain and the trees. */
const shining = (color: string, opacity: number): MeshBasicMaterial =>
  new MeshBasicMaterial({ color, opacity, transparent: true, depthTest: false });

const pointer = new ConeGeometry(0.8, 1.8, 12).rotateX(Math.PI).translate(0, 3.4, 0);
const beam = new CylinderGeometry(0.3, 0.3, 9, 8).translate(0, 10, 0);
const ring = new RingGeometry(0.82, 1, 32).rotateX(-Math.PI / 2);
const [SAFE, HURT] = [shining("#ffffff", 1), shining("#ff3020", 1)];
const [WAITING, ARMED] = [shining("#40e8ff", 0.75), shining("#70ff70", 0.25)];
const DANGER = shining("#ff3020", 0.85);

export class Beacons extends Group {
  show(run: Run | undefined): void {
    this.clear();
    if (!run) return;
    this.mark(pointer, run.invulnerable ? HURT : SAFE, run.player);
    for (const { position, armed } of run.pylons) this.mark(beam, armed ? ARMED : WAITING, position);
    for (const target of run.bomb_targets) this.mark(ring, DANGER, target).scale.setScalar(run.bomb_radius);
  }

  private mark(geometry: BufferGeometry, material: MeshBasicMaterial, at: Triple): Mesh {
    const mesh = Object.assign(new Mesh(geometry, material), { renderOrder: 3 });
    mesh.position.fromArray(at);
    this.add(mesh);
    return mesh;
  }
}
