// The cells on screen: up to three objects for each chunk, replaced when the chunk changes.

import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type Points,
  Sphere,
  Vector3,
} from "three";

import { type ChunkMesh, Mesher, type World } from "../../pkg/emberfield";
import { complain } from "../notice";
import cellsFragment from "./cells.frag?raw";
import cellsVertex from "./cells.vert?raw";
import { Firelight } from "./firelight";
import { cloud } from "./particles";
import { shaded } from "./shading";

const BYTES_PER_VERTEX = 8;
/** Four million faces. Past that, a browser's tab is apt to run out of memory. */
const MOST_BYTES = 128 << 20;
const CHUNK_CENTRE = new Vector3(16, 16, 16);

const OPAQUE = shaded(cellsVertex, cellsFragment);
const TRANSLUCENT = shaded(cellsVertex, cellsFragment, { transparent: true });

export class Chunks extends Group {
  private readonly mesher = new Mesher();
  private readonly shown = new Map<string, { parts: (Mesh | Points)[]; bytes: number }>();
  private bytes = 0;
  private readonly firelight: Firelight;

  constructor(
    private readonly world: World,
    size: Vector3,
  ) {
    super();
    this.firelight = new Firelight(size);
    this.mesher.mark(world.chunks());
  }

  /** How many chunks are drawn as they were, or not yet. */
  get waiting(): number {
    return this.mesher.waiting;
  }

  /** Remeshes changed chunks for about this long, oldest change first, and returns whether there were any. */
  catchUp(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    this.mesher.mark(this.world.takeChangedChunks());
    const wereAny = this.waiting > 0;
    do {
      const mesh = this.mesher.next(this.world);
      if (!mesh) break;
      this.show(mesh);
      mesh.free();
    } while (performance.now() < deadline);
    return wereAny;
  }

  release(): void {
    for (const key of this.shown.keys()) this.hide(key);
    this.firelight.dispose();
    this.mesher.free();
  }

  private show({ origin: cell, opaque, translucent, particles, glow }: ChunkMesh): void {
    const [key, origin] = [cell.join(), new Vector3(...cell)];
    const bytes = opaque.length + translucent.length;
    this.hide(key);
    if (this.bytes + bytes > MOST_BYTES) {
      complain("This world has more faces than the page can draw, so some chunks are left out.");
      return;
    }
    const parts: (Mesh | Points)[] = [];
    if (opaque.length > 0) parts.push(new Mesh(faces(opaque), OPAQUE));
    if (translucent.length > 0) parts.push(new Mesh(faces(translucent), TRANSLUCENT));
    if (particles.length > 0) parts.push(cloud(particles));
    this.shown.set(key, { parts, bytes });
    this.bytes += bytes;
    for (const part of parts) {
      part.position.copy(origin);
      this.add(part);
    }
    this.firelight.set(origin, glow);
  }

  private hide(key: string): void {
    const { parts = [], bytes = 0 } = this.shown.get(key) ?? {};
    for (const part of parts) part.removeFromParent().geometry.dispose();
    this.shown.delete(key);
    this.bytes -= bytes;
  }
}

function faces(vertices: Uint8Array): BufferGeometry {
  const count = vertices.length / BYTES_PER_VERTEX;
  const buffer = new InterleavedBuffer(vertices, BYTES_PER_VERTEX);
  const geometry = new BufferGeometry()
    .setAttribute("corner", new InterleavedBufferAttribute(buffer, 4, 0))
    .setAttribute("paint", new InterleavedBufferAttribute(buffer, 4, 4))
    .setIndex(new BufferAttribute(quadIndices(count / 4), 1));
  geometry.boundingSphere = new Sphere(CHUNK_CENTRE, CHUNK_CENTRE.length());
  return geometry;
}

let longestIndices = new Uint32Array();

/** Two triangles for every four vertices. All meshes share the start of one list. */
function quadIndices(quads: number): Uint32Array {
  if (longestIndices.length < quads * 6) {
    const corners = [0, 1, 2, 0, 2, 3];
    longestIndices = new Uint32Array(quads * 12).map((_, at) => Math.floor(at / 6) * 4 + (corners[at % 6] ?? 0));
  }
  return longestIndices.subarray(0, quads * 6);
}
