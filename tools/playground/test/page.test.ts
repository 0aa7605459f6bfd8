// The playground does in a real browser what its manual says, and agrees with the native program.

import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { drop, pageTest, picture, press, reading, settled, step } from "./browser.ts";
import { runNatively, runTextNatively } from "./native.ts";

/** A point of the picture that is on the ground, and clear of the forest's lake. */
const AIM = { x: 280, y: 340 };
const LAWN = 'size = [24, 4, 24]\n[[fill]]\nfrom = [0, 0, 0]\nto = [23, 0, 23]\nmaterial = "grass"';

const burning = async (page: Page): Promise<number> => Number((await reading(page, "burning")).replace(/\D/g, ""));

async function use(page: Page, tool: string): Promise<void> {
  await press(page, tool);
  await page.locator("#view").click({ position: AIM });
  await settled(page);
}

/** A MagicaVoxel file that holds one cube of this many cells a side. */
function voxCube(side: number): Buffer {
  const words = (...values: number[]): Buffer => Buffer.from(new Uint32Array(values).buffer);
  const chunk = (id: string, content: Buffer, children: Buffer = Buffer.of()): Buffer =>
    Buffer.concat([Buffer.from(id), words(content.length, children.length), content, children]);
  const cells = Array.from({ length: side ** 3 }, (_, at) =>
    Buffer.of(at % side, (at / side) % side, at / side ** 2, 1),
  );
  const model = [chunk("SIZE", words(side, side, side)), chunk("XYZI", Buffer.concat([words(cells.length), ...cells]))];
  return Buffer.concat([Buffer.from("VOX "), words(150), chunk("MAIN", Buffer.of(), Buffer.concat(model))]);
}

pageTest("a lit forest burns, as it does in the native program", "scene=forest&tick=0", async (page) => {
  await use(page, "Look");
  const cell = (await reading(page, "cell")).replaceAll(" ", "");
  await page.fill("#brush", "0");
  await use(page, "Fire");
  assert.match(await page.innerText("#explanation"), /^burning$/i);
  const [before, burningBefore] = [await picture(page), await burning(page)];
  await step(page, 200);
  const native = runNatively("forest", "--ticks=200", `--ignite=${cell}`);
  assert.equal(await reading(page, "tick"), "200");
  assert.equal(await reading(page, "hash"), native.hash);
  assert.equal(await burning(page), native.states.burning);
  assert.ok(native.states.burning > burningBefore);
  assert.ok(!before.equals(await picture(page)), "the picture has not changed");
});

pageTest("the brush paints, the inspector explains, and rewinding undoes", "scene=yard&tick=0", async (page) => {
  await drop(page, "lawn.toml", LAWN);
  await use(page, "Look");
  assert.match(await page.innerText("#explanation"), /too cool.*lights at 200/i);
  const unlit = await reading(page, "hash");
  await press(page, "Fire");
  await page.hover("#view", { position: AIM });
  await settled(page);
  const before = await picture(page);
  await use(page, "Fire");
  assert.equal(await burning(page), 3 * 3);
  assert.match(await page.innerText("#explanation"), /^burning$/i);
  assert.ok(!before.equals(await picture(page)), "the paused picture does not show the fire");

  await step(page, 20);
  const atOneSecond = await reading(page, "hash");
  await step(page, 15);
  await press(page, "Rewind");
  assert.deepEqual([await reading(page, "tick"), await reading(page, "hash")], ["20", atOneSecond]);
  await press(page, "Rewind");
  assert.equal(await reading(page, "hash"), unlit);

  await use(page, "Water");
  assert.match(await page.innerText("#explanation"), /^wet/i);
});

pageTest("rules, wind and weather take effect", "scene=yard&tick=0", async (page) => {
  const lit = `${LAWN}\n[[command]]\ndo = "ignite"\nat = [12, 0, 12]\nrange = 1\n`;
  await drop(page, "lit.toml", lit);
  await page.selectOption("#weather", "rain");
  await page.fill("#wind-speed", "12");
  await step(page, 20);
  const sky = '[[command]]\ndo = "set"\nweather = "rain"\nwind = [12, 0, 0]';
  assert.equal(await reading(page, "hash"), runTextNatively(lit + sky, "--ticks=20").hash);

  await drop(page, "lawn.toml", LAWN);
  await page.selectOption("#definition", "rule fire_spreads");
  const rule = await page.inputValue("#document");
  await page.fill("#document", rule.replace("range", "rnage"));
  await press(page, "Apply");
  assert.match(await page.innerText("#verdict"), /line \d+.*rnage/s);
  await page.fill("#document", rule.replace(/add = .*/, "add = { poison = 1 }").replace(/up_to = .*/, "up_to = 1"));
  await press(page, "Apply");
  await use(page, "Fire");
  await step(page, 20);
  assert.match(await reading(page, "poisoned"), /^[1-9]/);
});

pageTest("dropped files open, and their names stay text", "scene=yard&tick=0", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await drop(page, `${markup}.VOX`, voxCube(5));
  assert.equal(await reading(page, "size"), "5 × 5 × 5");
  assert.equal(await page.textContent("#scene option:checked"), `${markup}.VOX`);

  await drop(page, "named.toml", `${LAWN.replace("grass", markup)}\n[[material]]\nid = "${markup}"`);
  await use(page, "Look");
  assert.equal(await page.innerText("#cell-name"), markup);

  await drop(page, `${markup}.schem`, "not a schematic");
  assert.ok((await page.innerText("#notice")).startsWith(`${markup}.schem: `));
  assert.equal(await reading(page, "size"), "24 × 4 × 24");
  assert.equal(await page.locator("img").count(), 0);
});

pageTest(
  "the eruption is played by keys, and restarts by R, Start or its button",
  "scene=eruption&tick=0",
  async (page) => {
    const restarts = [
      () => page.keyboard.press("r"),
      () => press(page, "Restart the run (R)"),
      () => page.evaluate("navigator.getGamepads = () => [{ axes: [0, 0], buttons: { 9: { pressed: true } } }]; 0"),
    ];
    for (const restart of restarts) {
      // Straight up the slope and over the rim. Standing still, nobody meets the lava this soon.
      await page.keyboard.down("w");
      await settled(page);
      await step(page, 300);
      await page.keyboard.up("w");
      assert.match(await page.innerText("#ending"), /The lava got you/);
      await restart();
      await page.locator("#ending").waitFor({ state: "hidden" });
      await page.keyboard.press("r");
      await step(page, 1);
    }
  },
);
