import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { preview } from "vite";
import { eventually, launch, shareOf } from "./support/browser.js";

/** The narrowest that has every panel on show, since pixels are slow without a GPU. */
const VIEWPORT = { width: 880, height: 600 };

export const COLOURS = {
  magenta: (red, green, blue) => red > 200 && green < 60 && blue > 200,
  cyan: (red, green, blue) => red < 60 && green > 200 && blue > 200,
};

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

/** Storage as a visitor would have left it, after writing an effect called `mine`. */
function storageWith(script, url) {
  const localStorage = [
    { name: "mizzle:own:scene", value: JSON.stringify(sceneOf("mine")) },
    { name: "mizzle:own:effects/mine.lua", value: script },
  ];
  return { cookies: [], origins: [{ origin: new URL(url).origin, localStorage }] };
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

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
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

/**
 * Gives a `test` whose body gets a visitor to the built site, in a fresh profile. Of its options, `mine` is a saved
 * script, `hash` a link to arrive by and `prepare` runs in each page before the site does; the rest are Playwright's.
 */
export function visitorTests() {
  let server;
  let browser;
  before(async () => {
    const root = fileURLToPath(new URL("../playground", import.meta.url));
    // Under a path, as on a project's pages.
    server = await preview({ root, base: "/site/", logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
    browser = await launch();
  });
  after(() => Promise.all([server?.close(), browser?.close()]));

  return (name, { mine, hash, prepare, ...options }, body) =>
    test(name, async () => {
      const [url] = server.resolvedUrls.local;
      const storageState = mine === undefined ? undefined : storageWith(mine, url);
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

/** For `prepare`. It also makes quick work of tests that need no picture. */
export function withoutWebGl() {
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
  };
}
