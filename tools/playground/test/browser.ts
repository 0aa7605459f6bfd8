// The built page, served on loopback and opened in headless Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";

import { chromium, type Page } from "playwright-core";
import { preview } from "vite";

/** Without a GPU, Chromium draws in software, slowly. */
const PATIENCE_MS = 120_000;

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
if (!executablePath) throw new Error("put chromium on PATH, or set CHROMIUM to a Chromium or Chrome program");

const server = await preview({ configFile: join(import.meta.dirname, "../vite.config.ts"), preview: { port: 0 } });
const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
after(() => Promise.all([browser.close(), server.close()]));

/** A test on the page at `?query`. An error in the page, a shader's included, fails it. */
export function pageTest(name: string, query: string, check: (page: Page) => Promise<void>): void {
  void test(name, async (context) => {
    const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
    context.after(() => page.close());
    const errors: string[] = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(`${server.resolvedUrls?.local[0] ?? ""}?${query}`);
    await settled(page);
    await check(page);
    assert.deepEqual(errors, []);
  });
}

/** Waits until the page shows what has been done to it. */
export async function settled(page: Page): Promise<void> {
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
  await page.locator("#view[aria-busy=false]").waitFor();
}

/** The value that the page shows beside a name. */
export function reading(page: Page, name: string): Promise<string> {
  return page.locator(`dt:text-is("${name}") + dd`).innerText();
}

export async function press(page: Page, button: string): Promise<void> {
  await page.getByRole("button", { name: button, exact: true }).click();
  await settled(page);
}

/** Runs exactly this many ticks, with the key that steps. */
export async function step(page: Page, ticks: number): Promise<void> {
  await page.evaluate((ticks) => {
    for (let tick = 0; tick < ticks; tick++) dispatchEvent(new KeyboardEvent("keydown", { key: "." }));
  }, ticks);
  await settled(page);
}

/** The middle of the picture, clear of the panels, as a PNG. */
export function picture(page: Page): Promise<Buffer> {
  return page.screenshot({ clip: { x: 330, y: 180, width: 380, height: 340 } });
}

/** Drops a file on the page, pauses what it opens, and goes back to its start. */
export async function drop(page: Page, name: string, content: Uint8Array | string): Promise<void> {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [name, [...Buffer.from(content)]] as const,
  );
  await page.locator("#notice", { hasText: /^Loading/ }).waitFor({ state: "hidden" });
  await page.evaluate(() => {
    for (const key of ["r", " "]) dispatchEvent(new KeyboardEvent("keydown", { key }));
  });
  await settled(page);
}
