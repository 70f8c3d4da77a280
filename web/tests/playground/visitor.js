import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { preview } from "vite";
import { eventually, launch, shareOf } from "../support/browser.js";

/** The narrowest that has every panel on show, since pixels are slow without a GPU. */
const VIEWPORT = { width: 880, height: 600 };

export const EFFECTS = new URL("../../../effects/", import.meta.url);

export const COLOURS = {
  magenta: (red, green, blue) => red > 200 && green < 60 && blue > 200,
  cyan: (red, green, blue) => red < 60 && green > 200 && blue > 200,
};

export function bundled(file) {
  return readFileSync(new URL(file, EFFECTS), "utf8");
}

export function pngOf(colour) {
  const image = new PNG({ width: 4, height: 4 });
  image.data.fill(Buffer.from([...colour, 255]));
  return PNG.sync.write(image);
}

/** One lasting particle, 4 m wide, in front of the figure. */
export function square(fields, declarations = "") {
  return [
    `local e = effect { ${declarations} }`,
    `e:emitter("one", { burst = 1, life = math.huge }, function(p, fx)`,
    `  quad { pos = vec3(0, 2, 1), size = 4, lit = false, fog = false, ${fields} }`,
    "end)",
    "return e",
  ].join("\n");
}

export function sceneOf(name) {
  const settings = { hour: "day", camera: "eye", motion: "still", intensity: 1, wind: null, heading: 90 };
  return { name, ...settings, hasAtmosphere: false, params: {} };
}

export function hashOf(contents) {
  return `#s=${gzipSync(contents).toString("base64url")}`;
}

export function linkTo(name, script, scene = {}) {
  return hashOf(JSON.stringify({ scene: { ...sceneOf(name), ...scene }, files: { [`effects/${name}.lua`]: script } }));
}

/** Storage as a visitor would have left it. If there is a `script`, it is the effect `mine`, which is open. */
function storageWith(script, saved, url) {
  const mine = { open: "mine", "settings/mine": JSON.stringify(sceneOf("mine")), "effects/mine.lua": script };
  const entries = Object.entries({ ...(script === undefined ? {} : mine), ...saved });
  const localStorage = entries.map(([key, value]) => ({ name: `mizzle:own:${key}`, value }));
  return entries.length > 0 ? { cookies: [], origins: [{ origin: new URL(url).origin, localStorage }] } : undefined;
}

/** What a visitor does and sees. */
class Visitor {
  constructor(page, url) {
    this.page = page;
    this.url = url;
  }

  async ready() {
    const failure = this.page.locator("#trouble", { hasText: "could not start" });
    await this.page.locator("main[aria-busy=false]").or(failure).first().waitFor();
    assert.deepEqual(await failure.allTextContents(), []);
  }

  async go(hash = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.url + hash);
    await this.ready();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  async press(name, options = {}) {
    await this.page.getByRole("button", { name, exact: true, ...options }).click();
  }

  slider(name) {
    return this.page.getByRole("slider", { name });
  }

  box(name) {
    return this.page.getByRole("spinbutton", { name });
  }

  /** Waits until the page has next shown the engine's state. */
  async waitForReport() {
    const clock = await this.page.locator("#clock").textContent();
    await this.page.locator("#clock").filter({ hasNotText: clock }).waitFor();
  }

  /** The visitor's own version of a file under effects/, or null. */
  saved(file) {
    return this.page.evaluate((key) => localStorage.getItem(key), `mizzle:own:effects/${file}`);
  }

  /** Waits for an error's mark on the line that holds `text`, and returns its message. */
  marks(text) {
    return this.page.locator(".cm-line.marked-error", { hasText: text }).getAttribute("data-problem");
  }

  /** Takes the newest entry of History with this label. */
  async restore(label) {
    await this.press("History");
    await this.page.locator("#history-list li", { hasText: label }).first().getByRole("button").click();
  }

  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press("Download")]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async dragCamera() {
    const { mouse } = this.page;
    await mouse.move(200, 200);
    await mouse.down();
    await mouse.move(260, 215, { steps: 2 });
    await mouse.up();
  }

  async open(name) {
    await this.page.locator("#open-gallery").click();
    await this.page.locator(`.card[value="${name}"]`).click();
    await this.ready();
  }

  async write(script) {
    await this.page.locator(".cm-content").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(script);
  }

  async reads(selector, pattern) {
    await this.page.locator(selector).filter({ hasText: pattern }).first().waitFor();
  }

  shareOf(colour) {
    return shareOf(this.page.locator("#canvas"), COLOURS[colour]);
  }

  sees(colour) {
    return eventually(async () => (await this.shareOf(colour)) > 0.03, `the scene shows ${colour}`);
  }
}

/** Serves the built site under a path, as on a project's pages. */
export function serveSite() {
  const root = fileURLToPath(new URL("../../playground", import.meta.url));
  return preview({ root, base: "/site/", logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
}

/**
 * Gives a `test` whose body gets a visitor to the built site, in a fresh profile. Of its options, `mine` is a saved
 * script, `saved` other saved files by path, `hash` a link to arrive by, and `prepare` runs in each page before the site
 * does; the rest are Playwright's.
 */
export function visitorTests() {
  let server;
  let browser;
  before(async () => {
    server = await serveSite();
    browser = await launch();
  });
  after(() => Promise.all([server?.close(), browser?.close()]));

  return (name, { mine, saved, hash, prepare, ...options }, body) =>
    test(name, async () => {
      const [url] = server.resolvedUrls.local;
      const storageState = storageWith(mine, saved, url);
      const context = await browser.newContext({ viewport: VIEWPORT, storageState, ...options });
      context.setDefaultTimeout(60_000);
      const faults = [];
      context.on("weberror", (fault) => faults.push(fault.error().message));
      context.on(
        "console",
        (said) => /INVALID_|GL ERROR|Security Policy/.test(said.text()) && faults.push(said.text()),
      );
      context.on("request", (request) => {
        if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`it asked for ${request.url()}`);
      });
      try {
        if (prepare) await context.addInitScript(prepare);
        const visitor = new Visitor(await context.newPage(), url);
        await visitor.go(hash);
        await body(visitor, visitor.page);
        assert.deepEqual(faults, []);
      } finally {
        await context.close();
      }
    });
}

/** For `prepare`. It also makes quick work of tests that need nothing drawn. */
export function withoutWebGl() {
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
  };
}
