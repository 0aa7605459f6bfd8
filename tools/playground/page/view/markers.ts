// Outlines round the brush and the inspected cell.

import { BoxGeometry, EdgesGeometry, Group, LineBasicMaterial, LineSegments } from "three";

import type { Triple } from "../../pkg/emberfield";

const edges = new EdgesGeometry(new BoxGeometry());

function outline(color: string): LineSegments {
  const lines = new LineSegments(edges, new LineBasicMaterial({ color, depthTest: false, transparent: true }));
  return Object.assign(lines, { visible: false, renderOrder: 3 });
}

export class Markers extends Group {
  private readonly brush = outline("white");
  private readonly inspected = outline("#40e8ff");

  constructor(private readonly moved: () => void) {
    super();
    this.add(this.brush, this.inspected);
  }

  showBrush(cell: Triple | undefined, range: number): void {
    this.place(this.brush, cell, range);
  }

  showInspected(cell: Triple | undefined): void {
    this.place(this.inspected, cell, 0);
  }

  private place(lines: LineSegments, cell: Triple | undefined, range: number): void {
    lines.visible = cell !== undefined;
    if (cell) lines.position.fromArray(cell).addScalar(0.5);
    lines.scale.setScalar(2 * range + 1.05);
    this.moved();
  }
}
