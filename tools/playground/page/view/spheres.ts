// What is not part of the grid: bodies, lit explosives and projectiles.

import { Color, Group, IcosahedronGeometry, InstancedMesh, Matrix4, MeshLambertMaterial, SRGBColorSpace } from "three";

import { BUBBLE, cloud, FLAME, SMOKE, SPARK } from "./particles";

const NUMBERS_PER_SPHERE = 8;
const ball = new IcosahedronGeometry(1, 2);
const matt = new MeshLambertMaterial();

/** For the bit of each state that shows: its tint, and its particles. */
const STATES = [
  { bit: 1, tint: new Color("#ff5a10"), kinds: [FLAME, FLAME, FLAME, FLAME, SMOKE] },
  { bit: 2, tint: new Color("#2858a8"), kinds: [] },
  { bit: 4, tint: new Color("#dcf2ff"), kinds: [] },
  { bit: 8, tint: new Color("#b88cff"), kinds: [SPARK, SPARK, SPARK] },
  { bit: 16, tint: new Color("#9ef21a"), kinds: [BUBBLE, BUBBLE] },
];

export class Spheres extends Group {
  private mesh = new InstancedMesh(ball, matt, 0);
  private particles = cloud(new Float32Array());

  /** Takes the array of `World.spheres`. */
  show(spheres: Float32Array): void {
    const count = spheres.length / NUMBERS_PER_SPHERE;
    if (count > this.mesh.instanceMatrix.count) {
      this.mesh.removeFromParent().dispose();
      this.mesh = Object.assign(new InstancedMesh(ball, matt, 2 * count), { frustumCulled: false });
      this.add(this.mesh);
    }
    const [matrix, color, sources] = [new Matrix4(), new Color(), [] as number[]];
    for (let index = 0; index < count; index++) {
      const [x = 0, y = 0, z = 0, radius = 0, red = 0, green = 0, blue = 0, states = 0] = spheres.subarray(
        index * NUMBERS_PER_SPHERE,
      );
      color.setRGB(red, green, blue, SRGBColorSpace);
      for (const { tint, kinds } of STATES.filter(({ bit }) => states & bit)) {
        color.lerp(tint, 0.55);
        sources.push(...kinds.flatMap((kind, serial) => [x - 0.5, y - 0.5, z - 0.5, kind + 16 * serial]));
      }
      this.mesh.setMatrixAt(index, matrix.makeScale(radius, radius, radius).setPosition(x, y, z));
      this.mesh.setColorAt(index, color);
    }
    this.mesh.count = count;
    this.mesh.instanceMatrix.needsUpdate = true;
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;

    this.particles.removeFromParent().geometry.dispose();
    this.particles = cloud(new Float32Array(sources));
    this.add(this.particles);
  }
}
