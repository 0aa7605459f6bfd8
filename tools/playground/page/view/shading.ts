// The shaders' shared uniforms, and materials made from them.

import { Data3DTexture, GLSL3, type IUniform, ShaderMaterial, type ShaderMaterialParameters, Vector3 } from "three";

import prelude from "./prelude.glsl?raw";

export const uniforms = {
  /** Simulated time, so that flames stop when the world does. */
  seconds: { value: 0 },
  wind: { value: new Vector3() },
  daylight: { value: 1 },
  /** How many pixels a cell spans at a distance of one cell. */
  pixelsPerCell: { value: 1 },
  firelight: { value: new Data3DTexture() },
  firelightExtent: { value: new Vector3() },
};

export function shaded(
  vertex: string,
  fragment: string,
  options: ShaderMaterialParameters = {},
  own: Record<string, IUniform> = {},
): ShaderMaterial {
  return new ShaderMaterial({
    ...options,
    glslVersion: GLSL3,
    uniforms: { ...uniforms, ...own },
    vertexShader: prelude + vertex,
    fragmentShader: prelude + fragment,
  });
}
