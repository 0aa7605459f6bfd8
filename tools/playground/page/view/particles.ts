// Flames, smoke, sparks and bubbles, which the GPU moves.

import { BufferAttribute, BufferGeometry, CustomBlending, OneFactor, Points, Sphere, type TypedArray } from "three";

import fragment from "./particles.frag?raw";
import vertex from "./particles.vert?raw";
import { shaded } from "./shading";

export const [FLAME, SMOKE, SPARK, BUBBLE] = [0, 1, 2, 3];

const material = shaded(vertex, fragment, {
  transparent: true,
  depthWrite: false,
  blending: CustomBlending,
  blendSrc: OneFactor,
});

/** Particles from four numbers each: the lowest corner of a cell, then a kind plus 16 times a serial number. */
export function cloud(sources: TypedArray): Points {
  const geometry = new BufferGeometry().setAttribute("source", new BufferAttribute(sources, 4));
  geometry.setDrawRange(0, sources.length / 4);
  geometry.boundingSphere = new Sphere();
  // Smoke drifts too far from its source to be culled with it.
  return Object.assign(new Points(geometry, material), { renderOrder: 1, frustumCulled: false });
}
