// The light that fire and lava throw on what is near them: a coarse grid, which the GPU interpolates.

import { Data3DTexture, LinearFilter, RedFormat, Vector3 } from "three";

import { uniforms } from "./shading";

const CELLS_PER_TEXEL = 8;
const TEXELS_PER_CHUNK = 4;

export class Firelight {
  private readonly texels: Vector3;
  private readonly levels: Uint8Array;
  private readonly texture: Data3DTexture;

  constructor(size: Vector3) {
    this.texels = size
      .clone()
      .divideScalar(CELLS_PER_TEXEL * TEXELS_PER_CHUNK)
      .ceil()
      .multiplyScalar(TEXELS_PER_CHUNK);
    this.levels = new Uint8Array(this.texels.x * this.texels.y * this.texels.z);
    this.texture = new Data3DTexture(this.levels, ...this.texels.toArray());
    Object.assign(this.texture, {
      format: RedFormat,
      minFilter: LinearFilter,
      magFilter: LinearFilter,
      needsUpdate: true,
    });
    uniforms.firelight.value = this.texture;
    uniforms.firelightExtent.value.copy(this.texels).multiplyScalar(CELLS_PER_TEXEL);
  }

  /** Takes the glow of the chunk that starts at `origin`. */
  set(origin: Vector3, glow: Uint8Array): void {
    const first = origin.clone().divideScalar(CELLS_PER_TEXEL);
    glow.forEach((level, index) => {
      const [x, y, z] = [first.x + (index & 3), first.y + (index >> 4), first.z + ((index >> 2) & 3)];
      const at = (z * this.texels.y + y) * this.texels.x + x;
      if (this.levels[at] !== level) this.texture.needsUpdate = true;
      this.levels[at] = level;
    });
  }

  dispose(): void {
    this.texture.dispose();
  }
}
