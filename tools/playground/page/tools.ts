// What each tool does to the cell under the pointer.

import type { Command, Hit, Triple } from "../pkg/emberfield";

/** One touch of the brush. */
export interface Dab {
  hit: Hit;
  /** Cells each way from the middle. */
  range: number;
  material: string;
  /** The world's cells along each axis. */
  size: Triple;
}

export interface Tool {
  name: string;
  hint: string;
  /** Whether it works on the open cell in front of the one that was hit. */
  builds?: true;
  /** Whether a drag is just one touch. */
  once?: true;
  commands?: (dab: Dab) => Command[];
}

function box(middle: Triple, { range, size }: Dab): { from: Triple; to: Triple } {
  const clamped = (offset: number): Triple =>
    middle.map((part, axis) => Math.max(0, Math.min(part + offset, (size[axis] ?? 1) - 1))) as Triple;
  return { from: clamped(-range), to: clamped(range) };
}

const acting =
  (action: "ignite" | "douse" | "electrify" | "freeze") =>
  (dab: Dab): Command[] => [{ do: action, at: dab.hit.cell, range: dab.range }];

/** The one tool that changes nothing. */
export const LOOK: Tool = {
  name: "Look",
  hint: "Drag to orbit, right-drag to pan, scroll to zoom. Click a cell to inspect it.",
};

export const TOOLS: Tool[] = [
  LOOK,
  {
    name: "Build",
    hint: "Paints the chosen material.",
    builds: true,
    commands: (dab) => [{ do: "fill", ...box(dab.hit.before, dab), material: dab.material }],
  },
  {
    name: "Erase",
    hint: "Turns cells into air.",
    commands: (dab) => [{ do: "fill", ...box(dab.hit.cell, dab), material: "air" }],
  },
  { name: "Fire", hint: "Lights what is flammable.", commands: acting("ignite") },
  { name: "Water", hint: "Puts out and soaks.", commands: acting("douse") },
  { name: "Freeze", hint: "Soaks and freezes.", commands: acting("freeze") },
  { name: "Charge", hint: "Electrifies metal and what is wet.", commands: acting("electrify") },
  {
    name: "Poison",
    hint: "Poisons.",
    commands: ({ hit, range }) => [{ do: "apply", at: hit.cell, range, add: { poison: 1 } }],
  },
  {
    name: "TNT",
    hint: "Stacks explosives. Fire or a blast sets them off.",
    builds: true,
    once: true,
    commands: (dab) => [{ do: "fill", ...box(dab.hit.before, dab), material: "tnt" }],
  },
  {
    name: "Fuse",
    hint: "Places one lit explosive.",
    builds: true,
    once: true,
    commands: ({ hit }) => [
      { do: "fill", from: hit.before, to: hit.before, material: "tnt" },
      { do: "light", at: hit.before },
    ],
  },
  {
    name: "Blast",
    hint: "Explodes at once. A bigger brush is stronger.",
    builds: true,
    once: true,
    commands: ({ hit, range }) => [{ do: "explode", at: hit.before, power: 3 + range }],
  },
  {
    name: "Lightning",
    hint: "Strikes the highest metal or point nearby.",
    once: true,
    commands: ({ hit }) => [{ do: "lightning", at: hit.cell }],
  },
];
