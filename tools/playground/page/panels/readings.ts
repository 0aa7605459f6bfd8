// The figures in the corner: the whole world's, and one cell's.

import type { Triple } from "../../pkg/emberfield";
import { element, setPairs, setText } from "../dom";
import type { Session } from "../session";

const count = (number: number): string => number.toLocaleString("en");
const cells = (number: number): string => `${count(number)} ${number === 1 ? "cell" : "cells"}`;
const percent = (share: number): string => `${Math.round(100 * share)}%`;

export function showStatus({ world, size, tickMs }: Session): void {
  const { states } = world.query({ ask: "census" });
  const stats = world.query({ ask: "stats" });
  const others = (["wet", "frozen", "electrified", "poisoned"] as const).filter((state) => states[state] > 0);
  setPairs(element("status", HTMLDListElement), [
    ["size", size.join(" × ")],
    ["tick", count(world.tick)],
    ["tick time", `${tickMs.toFixed(2)} ms`],
    ["hash", world.hash()],
    ["awake chunks", `${count(stats.awake_chunks)} of ${count(stats.chunks)}`],
    ["burning", cells(states.burning)],
    ...others.map((state): [string, string] => [state, cells(states[state])]),
  ]);
}

export function showCell({ world, rules }: Session, at: Triple | undefined): void {
  element("inspector", HTMLElement).hidden = !at;
  if (!at) return;
  const cell = world.query({ ask: "cell", at });
  setText(element("cell-name", HTMLElement), rules.materials[cell.material]?.id ?? "void");
  setPairs(element("cell", HTMLDListElement), [
    ["cell", at.join(", ")],
    ["heat", `${cell.heat.toFixed(1)} °C`],
    ["fuel", `${cell.fuel.toFixed(1)} s`],
    ["water", percent(cell.water)],
    ["charge", percent(cell.charge)],
    ["poison", percent(cell.poison)],
    ["states", cell.states.join(", ") || "none"],
  ]);
  setText(element("explanation", HTMLElement), world.query({ ask: "explain", subject: at }).text);
}
