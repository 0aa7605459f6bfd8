// The tool buttons, and the pointer on the world.

import type { Hit, Rules, Triple } from "../../pkg/emberfield";
import { element, setChoices } from "../dom";
import { complain } from "../notice";
import type { Session } from "../session";
import { LOOK, type Tool, TOOLS } from "../tools";
import type { View } from "../view/view";

/** A press that moves no further than this many pixels is a click. */
const CLICK_SLOP = 4;

export class Brush {
  private tool = LOOK;
  /** Where the pointer went down, and where it last left paint. */
  private stroke: { start: PointerEvent; last?: Hit } | undefined;
  private readonly buttons = new Map(TOOLS.map((tool) => [tool, document.createElement("button")]));
  private readonly material = element("material", HTMLSelectElement);
  private readonly range = element("brush", HTMLInputElement);

  constructor(
    private readonly view: View,
    private readonly session: () => Session,
    private readonly inspect: (cell: Triple | undefined) => void,
  ) {
    for (const [tool, button] of this.buttons) {
      button.textContent = tool.name;
      button.addEventListener("click", () => this.choose(tool));
      element("tools", HTMLElement).append(button);
    }
    this.material.addEventListener("change", () => this.choose(TOOLS.find((tool) => tool.builds) ?? LOOK));
    this.range.addEventListener("input", () => this.choose(this.tool));
    view.canvas.addEventListener("pointerdown", (event) => this.press(event));
    view.canvas.addEventListener("pointermove", (event) => this.move(event));
    view.canvas.addEventListener("pointerleave", () => view.markers.showBrush(undefined, 0));
    addEventListener("pointerup", (event) => this.release(event));
    addEventListener("pointercancel", () => (this.stroke = undefined));
    this.choose(LOOK);
  }

  show(rules: Rules): void {
    const names = rules.materials.flatMap((material) => (material ? [material.id] : []));
    if (names.join() === [...this.material.options].map((option) => option.value).join()) return;
    setChoices(
      this.material,
      names.map((name) => new Option(name, name)),
      "wood",
    );
  }

  private choose(tool: Tool): void {
    this.tool = tool;
    for (const [own, button] of this.buttons) button.ariaPressed = String(own === tool);
    const edge = 2 * this.range.valueAsNumber + 1;
    element("brush-size", HTMLElement).textContent = edge === 1 ? "1 cell" : `${edge} cells`;
    element("tool-hint", HTMLElement).textContent = tool === LOOK ? tool.hint : `${tool.hint} Right-drag to orbit.`;
    this.view.canvas.style.cursor = tool === LOOK ? "grab" : "crosshair";
    this.view.leaveFirstButton(tool !== LOOK);
  }

  private press(event: PointerEvent): void {
    this.stroke = event.button === 0 && event.isPrimary ? { start: event } : undefined;
    this.paint(this.hitUnder(event));
  }

  private move(event: PointerEvent): void {
    const hit = this.hitUnder(event);
    this.view.markers.showBrush(
      this.tool.builds ? hit?.before : hit?.cell,
      this.tool === LOOK ? 0 : this.range.valueAsNumber,
    );
    const last = this.stroke?.last;
    // A stroke that met its own last dab would tunnel in, or tower towards the camera.
    const reach = this.range.valueAsNumber + 1;
    const isNew = !last || hit?.cell.some((part, axis) => Math.abs(part - (last.cell[axis] ?? 0)) > reach);
    if (isNew && !this.tool.once) this.paint(hit);
  }

  private release(event: PointerEvent): void {
    const start = this.stroke?.start;
    this.stroke = undefined;
    if (start && this.tool === LOOK && Math.hypot(event.x - start.x, event.y - start.y) <= CLICK_SLOP) {
      this.inspect(this.hitUnder(event)?.cell);
    }
  }

  private paint(hit: Hit | undefined): void {
    if (!this.stroke || !hit) return;
    this.stroke.last = hit;
    const session = this.session();
    const dab = { hit, range: this.range.valueAsNumber, material: this.material.value, size: session.size };
    try {
      for (const command of this.tool.commands?.(dab) ?? []) session.apply(command);
    } catch (error) {
      complain(error);
    }
  }

  private hitUnder(event: PointerEvent): Hit | undefined {
    const { origin, direction } = this.view.rayThrough(event);
    return this.session().world.raycast(origin.toArray(), direction.toArray());
  }
}
