import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** `variable` names the environment variable that may hold its path. */
export function findBrowser(variable, programs) {
  const folders = process.env.PATH.split(delimiter);
  const places = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const found = process.env[variable] ?? places.find(existsSync);
  if (!found) throw new Error(`the tests need \`${programs[0]}\` on PATH, or a browser's path in ${variable}`);
  return found;
}

export function launch(...flags) {
  const executablePath = findBrowser("CHROMIUM", ["chromium"]);
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", ...flags] });
}

/** A page whose `faults` holds its uncaught errors and WebGL's complaints. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 640, height: 360 }, ...options });
  page.setDefaultTimeout(60_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => /INVALID_|GL ERROR/.test(message.text()) && page.faults.push(message.text()));
  await page.goto(url);
  return page;
}

/** The share of an element's pixels for which `isWanted(red, green, blue)`. */
export async function shareOf(locator, isWanted) {
  const { data } = PNG.sync.read(await locator.screenshot());
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += isWanted(data[at], data[at + 1], data[at + 2]) ? 1 : 0;
  return count / (data.length / 4);
}

/** Waits for what takes some frames to come about. */
export async function eventually(check, what) {
  for (const start = Date.now(); Date.now() - start < 60_000; ) {
    if (await check()) return;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`it never came about that ${what}`);
}
