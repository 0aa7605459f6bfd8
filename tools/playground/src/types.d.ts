/** x, y and z, with y up. Cells are whole numbers; bodies and events are placed in metres. */
export type Triple = [x: number, y: number, z: number];
/** A box of cells, both corners included. */
export interface Box {
  from: Triple;
  to: Triple;
}
export type State = "burning" | "wet" | "frozen" | "electrified" | "poisoned" | "smoking" | "hot" | "cold";
export type Quantity = "heat" | "water" | "charge" | "poison";
export type Weather = "clear" | "rain" | "snow" | "blizzard" | "storm";
/** A material or a body, by name or by id. */
export type Ref = string | number;
/** A cell, or a body's id. */
export type Subject = Triple | number;
/** Keys as in a scene file. */
export type Table = Record<string, unknown>;

/** A body, or the cells within `range` of `at`. */
export type Target = ({ at: Triple; range?: number } | { body: Ref }) & {
  delay?: number;
  filter?: "type" | "material" | "material_damage" | "material_surface";
};

/** A change to a world, as `[[command]]` in a scene file. */
export type Command =
  | ({ do: "fill"; material?: Ref; mix?: Record<string, number>; states?: State[]; keep_state?: boolean } & Box &
      Partial<Record<Quantity, number | [lowest: number, highest: number]>>)
  | { do: "set_cells"; cells: (Triple | { at: Triple; material: Ref })[]; material?: Ref; keep_state?: boolean }
  | ({ do: "load" | "unload" } & Box)
  | { do: "reload"; bytes: number[] }
  | { do: "sky_heights"; from: [x: number, z: number]; to: [x: number, z: number]; heights: number[] }
  | ({ do: "define" | "remove" | "set" | "spawn" | "set_body" } & Table)
  | { do: "despawn"; body: Ref }
  | { do: "move"; body: Ref; to: Triple }
  | { do: "move_bodies"; bodies: number[]; to: Triple[] }
  | ({ do: "ignite" | "extinguish" | "douse" | "electrify" | "freeze" | "lightning" } & Target)
  | ({ do: "apply"; add: Partial<Record<Quantity, number>> } & Target)
  | { do: "weather"; preset: Weather }
  | { do: "light"; at: Triple; fuse?: number }
  | ({ do: "explode"; power?: number; fire?: boolean } & ({ at: Triple } | { body: Ref }))
  | { do: "switch"; name: string; on: boolean }
  | ({ do: "raise_lava"; level: number; material: Ref; round?: boolean } & Box)
  | { do: "launch"; from: Triple; velocity: Triple; radius?: number; on_impact?: Table[] }
  | { do: "clear_projectiles" };

/** Nothing; a count, or the id of a new body or projectile; whether an explosive was lit; or an unloaded box. */
export type Reply = null | number | boolean | number[];

/** Something that happened. `name` is that of the body that it happened to. */
export type WorldEvent = { tick: number; name?: string } & (
  | { kind: "state"; subject: Subject; state: State; on: boolean }
  | { kind: "material"; subject: Subject; from: string; to: string }
  | { kind: "burnt"; subject: Subject; into: string | null; position: Triple; radius: number }
  | { kind: "lightning"; subject: Subject; position: Triple; heat: number }
  | { kind: "cell"; subject: Subject }
  | { kind: "touch_fire"; subject: Subject; at: Triple; buff: string | null }
  | { kind: "lit"; at: Triple; material: string; fuse: number }
  | { kind: "explosion"; position: Triple; power: number; sound: string }
  | { kind: "blast"; subject: Subject; damage: number; impulse: Triple }
  | { kind: "switch"; switch: string; on: boolean; zones: string[] }
  | { kind: "impact"; projectile: number; subject: Subject; position: Triple }
  | { kind: "failed"; command: string; error: string }
);

/** What cells and bodies both have. `heat` is in degrees and `fuel` in seconds; the others run from 0 to 1. */
export interface Reading extends Record<Quantity, number> {
  material: number;
  fuel: number;
  states: State[];
}
export interface Cell extends Reading {
  damage: number;
}
export interface Modifiers {
  speed: number;
  grip: number;
  damage_per_second: number;
}
export interface Body extends Reading {
  id: number;
  name: string | null;
  position: Triple;
  radius: number;
  ambient: number;
  modifiers: Modifiers;
  damage: Record<string, number>;
  push: Triple;
}

export interface Settings extends Table {
  tick_rate: number;
  cell_size: number;
  weather: Weather;
  wind: Triple;
}
export interface Definition extends Table {
  id: string;
}
export interface Rules extends Table {
  settings: Settings;
  /** By id. A removed material leaves a gap. */
  materials: (Definition | null)[];
  rules: Definition[];
}

/** For each `ask`: the query's other keys, and its answer. */
export interface Queries {
  world: [object, { tick: number; seed: number; bounds: Box | null; at_rest: boolean; threads: number; simd: string }];
  stats: [object, { chunks: number; awake_chunks: number; swept_cells: number; memory_bytes: number }];
  census: [object, { materials: Record<string, number>; states: Record<State, number> }];
  rules: [object, Rules];
  materials: [object, Record<string, number>];
  material: [{ material: Ref }, { definition: Definition; burns: boolean } & Table];
  cell: [{ at: Triple }, Cell];
  body: [{ body: Ref }, Body];
  bodies: [object, number[]];
  explain: [{ subject: Triple | Ref }, { reason: string; text: string }];
  count: [{ state: State } & Box, number];
  uniform_material: [{ chunk: Triple }, number | null];
  events: [object, WorldEvent[]];
  ambient: [{ at: Triple }, number];
  temperature: [{ position: Triple }, number];
  exposed: [{ at: Triple }, boolean];
  rain_wetness: [object, number];
  ground_height: [{ x: number; z: number }, number | null];
  modifiers: [{ states: State[] }, Modifiers];
  explosions: [object, Record<"lit" | "exploded" | "blocks_broken" | "waiting_cells" | "primed", number>];
  explosive: [{ at: Triple }, { power: number; fuse: number; fire: boolean } | null];
  primed: [object, { position: Triple; fuse: number; power: number }[]];
  witnesses: [{ position: Triple }, number[]];
  projectiles: [object, { id: number; position: Triple; radius: number }[]];
  wind_zones: [object, Table[]];
}

export interface World {
  /** Answers a question about the world. */
  query<Ask extends keyof Queries>(query: { ask: Ask } & Queries[Ask][0]): Queries[Ask][1];
}

/** The cell that a ray met, and the open one that it passed just before. */
export interface Hit {
  cell: Triple;
  before: Triple;
}

/** A run of the eruption. Positions are in metres. */
export interface Run {
  phase: "idle" | "running" | "won" | "lost:lava" | "lost:bombs";
  /** From 0 to 1, when the lake tops the rim. */
  clock: number;
  /** The player's feet. */
  player: Triple;
  heat_points: number;
  invulnerable: boolean;
  pylons: { position: Triple; armed: boolean }[];
  /** Where the bombs in flight will land. */
  bomb_targets: Triple[];
  bomb_radius: number;
  /** The game's events in the last tick, such as `player.hit`. */
  events: ({ kind: string } & Table)[];
}
