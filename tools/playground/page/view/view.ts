// The picture: the renderer, the camera, and everything that they show.

import {
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MOUSE,
  PerspectiveCamera,
  PlaneGeometry,
  type Ray,
  Raycaster,
  Scene,
  TOUCH,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { Run, Triple } from "../../pkg/emberfield";
import type { Session } from "../session";
import { Beacons } from "./beacons";
import { Chunks } from "./chunks";
import { Flashes } from "./flashes";
import { Markers } from "./markers";
import { uniforms } from "./shading";
import { Sky } from "./sky";
import { Spheres } from "./spheres";

const MESHING_BUDGET_MS = 8;
const FIELD_OF_VIEW = 40;
/** How much of the way to the player the camera closes in a second, as an exponent. */
const FOLLOW_RATE = 4;

export class View {
  readonly markers = new Markers(() => this.redraw());
  readonly flashes = new Flashes();
  private readonly spheres = new Spheres();
  private readonly beacons = new Beacons();
  /** Shows where the world is, when nothing else does. */
  private readonly floor = new Mesh(
    new PlaneGeometry().rotateX(-Math.PI / 2).translate(0.5, -0.02, 0.5),
    new MeshBasicMaterial({ color: "#262a31" }),
  );
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly renderer: WebGLRenderer;
  private readonly controls: OrbitControls;
  private readonly sky: Sky;
  private chunks: Chunks | undefined;
  private isStale = true;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.sky = new Sky(canvas);
    this.scene.add(
      this.floor,
      this.markers,
      this.flashes,
      this.spheres,
      this.beacons,
      this.sky.fall,
      new HemisphereLight("white", "#777", 3.2),
    );
    this.controls = Object.assign(new OrbitControls(this.camera, canvas), {
      zoomToCursor: true,
      maxPolarAngle: Math.PI / 2,
    });
    this.controls.addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
  }

  /** Radians by which the camera is turned about the vertical. At 0 it looks along -z. */
  get azimuth(): number {
    return this.controls.getAzimuthalAngle();
  }

  /** Drops the last world, and frames this one. */
  open({ world, size: cells }: Session): void {
    const size = new Vector3(...cells);
    this.chunks?.removeFromParent().release();
    this.chunks = new Chunks(world, size);
    this.scene.add(this.chunks);
    this.flashes.show(Infinity);
    // The eruption's player can fall off the island.
    this.floor.visible = !world.run;
    this.floor.scale.set(size.x, 1, size.z);

    const radius = Math.max(size.length() / 2, 6);
    const distance =
      (0.95 * radius) / Math.sin(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / Math.min(this.camera.aspect, 1);
    const player = world.run?.player;
    // A little low, because the near corner of a box looms.
    const centre = size
      .clone()
      .multiply({ x: 0.5, y: 0.33, z: 0.5 })
      .sub({ x: 0, y: 0.12 * radius, z: 0 });
    const target = player ? watched(player, cells) : centre;
    const offset = player ? new Vector3(0, 85, 80) : new Vector3(0.6, 0.62, 0.8).setLength(distance);
    this.camera.position.addVectors(this.controls.target.copy(target), offset);
    Object.assign(this.camera, { near: distance / 400, far: distance * 8 }).updateProjectionMatrix();
    Object.assign(this.controls, { maxDistance: distance * 4, minDistance: 2, zoomToCursor: !player }).update();
    this.redraw();
  }

  /** Gives the first mouse button and one finger to a tool, or takes them back for orbiting. */
  leaveFirstButton(toTool: boolean): void {
    const { ROTATE, PAN } = MOUSE;
    this.controls.mouseButtons = toTool ? { MIDDLE: PAN, RIGHT: ROTATE } : { LEFT: ROTATE, MIDDLE: PAN, RIGHT: PAN };
    this.controls.touches = toTool ? { TWO: TOUCH.DOLLY_ROTATE } : { ONE: TOUCH.ROTATE, TWO: TOUCH.DOLLY_PAN };
  }

  /** The line of sight through a pointer, in cells. */
  rayThrough({ clientX, clientY }: MouseEvent): Ray {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster.ray;
  }

  /** Has the next frame drawn. A paused, still world draws none. */
  redraw(): void {
    this.isStale = true;
  }

  draw(session: Session, run: Run | undefined, elapsed: number): void {
    const { world, seconds, rules } = session;
    if (run) this.follow(watched(run.player, session.size), elapsed);
    if (this.chunks?.catchUp(MESHING_BUDGET_MS) || seconds !== uniforms.seconds.value) this.redraw();
    if (!this.isStale) return;
    this.isStale = false;
    uniforms.seconds.value = seconds;
    uniforms.wind.value.fromArray(rules.settings.wind).clampLength(0, 25);
    this.sky.show(rules.settings.weather, new Vector3(...session.size));
    this.spheres.show(world.spheres());
    this.flashes.show(seconds);
    this.beacons.show(run);
    this.renderer.render(this.scene, this.camera);
    this.canvas.ariaBusy = String(this.chunks?.waiting !== 0);
  }

  private follow(point: Vector3, elapsed: number): void {
    const move = point.sub(this.controls.target).multiplyScalar(1 - Math.exp(-FOLLOW_RATE * elapsed));
    this.camera.position.add(move);
    this.controls.target.add(move);
    this.controls.update();
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    Object.assign(this.camera, { aspect: width / height }).updateProjectionMatrix();
    uniforms.pixelsPerCell.value = this.canvas.height / 2 / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    this.redraw();
  }
}

/** What the camera looks at in a run: between the player and the summit, so that both are in view. */
function watched(player: Triple, [width, height, depth]: Triple): Vector3 {
  return new Vector3(...player).lerp(new Vector3(width / 2, height / 3, depth / 2), 0.6);
}
