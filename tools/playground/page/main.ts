// Starts the page, and opens the scenes and files that the player picks.
//
// `?scene=NAME` chooses the first scene, and `&tick=N` pauses it at that tick.

import init, { World } from "../pkg/emberfield";
import { element } from "./dom";
import { announce, complain } from "./notice";
import { Playground } from "./playground";

const FIRST_SCENE = "forest";
/** A browser reads a file whole before the kernel can refuse it. */
const MOST_FILE_BYTES = 256 << 20;
const MOST_LINKED_TICKS = 20_000;

const menu = element("scene", HTMLSelectElement);
const picker = element("file", HTMLInputElement);
/** The menu's entry for a world that came from a file. */
const fileEntry = Object.assign(new Option("", ""), { hidden: true });
let playground: Playground | undefined;

/** Plays the world that `load` makes. If that fails, the last one goes on. */
async function open(name: string, load: () => World | Promise<World>): Promise<boolean> {
  announce(`Loading ${name}…`);
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  try {
    const world = await load();
    if (playground) playground.open(world);
    else playground = new Playground(world);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

async function openScene(name: string): Promise<boolean> {
  const opened = await open(name, () => (name === "eruption" ? World.eruption() : World.builtin(name)));
  if (opened) menu.value = name;
  return opened;
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  const opened = await open(file.name, async () => {
    if (file.size > MOST_FILE_BYTES)
      throw new Error(`${file.name}: the page opens files of up to ${MOST_FILE_BYTES >> 20} MiB`);
    return World.fromFile(file.name, new Uint8Array(await file.arrayBuffer()));
  });
  if (opened) Object.assign(fileEntry, { text: file.name, selected: true });
}

function listen(): void {
  menu.addEventListener("change", () => {
    menu.blur();
    history.replaceState(null, "", `?scene=${encodeURIComponent(menu.value)}`);
    void openScene(menu.value);
  });
  element("open", HTMLElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    void openFile(picker.files?.[0]);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void openFile(event.dataTransfer?.files[0]);
  });
}

async function start(): Promise<void> {
  await init();
  // The benchmark scenes are solid noise, with nothing to see.
  const shown = World.scenes().filter(({ description }) => !description.startsWith("Benchmark"));
  menu.append(
    fileEntry,
    ...shown.map(({ name, description }) => Object.assign(new Option(name, name), { title: description })),
  );
  listen();
  const address = new URLSearchParams(location.search);
  const [opened, tick] = [await openScene(address.get("scene") ?? FIRST_SCENE), address.get("tick")];
  if (!opened || tick === null || !playground) return;
  const { session } = playground;
  session.playing = false;
  if (!/^\d+$/.test(tick) || Number(tick) > MOST_LINKED_TICKS) {
    throw new Error(`tick must be a whole number up to ${MOST_LINKED_TICKS}, not ${tick}`);
  }
  while (session.world.tick < Number(tick)) session.step();
}

start().catch(complain);
