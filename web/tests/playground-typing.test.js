// Presses real keys in the built site, one by one, and waits for marks and completions as a person would. Browsers
// differ most in how they edit text, so it runs in Firefox too. Puppeteer drives both, since Playwright needs a
// Firefox of its own.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { bundled, serveSite, withoutWebGl } from "./playground/visitor.js";
import { eventually, findBrowser } from "./support/browser.js";

/** Longer than the page waits before it checks a script, or offers completions. */
const PAUSE = 280; // milliseconds

const BROWSERS = {
  // Chromium's sandbox does not start for root, as in a container.
  Chromium: () => ({ executablePath: findBrowser("CHROMIUM", ["chromium"]), args: ["--no-sandbox"] }),
  Firefox: () => ({ browser: "firefox", executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]) }),
};

class Typist {
  constructor(page) {
    this.page = page;
  }

  type(text) {
    return this.page.keyboard.type(text);
  }

  async typeSlowly(text) {
    for (const character of text) {
      await this.type(character);
      await sleep(PAUSE);
    }
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async selectAll() {
    await this.page.keyboard.down("Control");
    await this.press("a");
    await this.page.keyboard.up("Control");
  }

  async startOver(text) {
    await this.selectAll();
    await this.press("Backspace");
    await this.type(text);
  }

  async sees(selector, text = "") {
    const holds = (found, text) => found.some(({ textContent }) => textContent.includes(text));
    await eventually(() => this.page.$$eval(selector, holds, text), `${selector} holds "${text}"`);
    await sleep(PAUSE);
  }

  isOffered(label) {
    return this.sees("[role=option][aria-selected]", label);
  }

  async hasSaved(file, text) {
    assert.equal(await this.page.evaluate((key) => localStorage.getItem(key), `mizzle:own:effects/${file}`), text);
  }
}

for (const [name, options] of Object.entries(BROWSERS)) {
  describe(`typing in ${name}`, () => {
    let server;
    let browser;
    before(async () => {
      server = await serveSite();
      browser = await puppeteer.launch({ ...options(), defaultViewport: { width: 1100, height: 600 } });
    });
    after(() => Promise.all([server?.close(), browser?.close()]));

    /** In a fresh profile, with the cursor at the start of rain.lua. */
    const typingTest = (title, body) =>
      test(title, async () => {
        const context = await browser.createBrowserContext();
        try {
          const page = await context.newPage();
          const faults = [];
          page.on("pageerror", (error) => faults.push(error.message));
          await page.evaluateOnNewDocument(withoutWebGl);
          await page.goto(server.resolvedUrls.local[0]);
          const typist = new Typist(page);
          await typist.sees("main[aria-busy=false]");
          await page.focus(".cm-content");
          await body(typist, page);
          assert.deepEqual(faults, []);
        } finally {
          await context.close();
        }
      });

    typingTest("on a marked line, only what is typed changes", async (typist, page) => {
      const rainWith = (lines) => bundled("rain.lua").replace("\n", `\n${lines}\n`);
      await typist.press("End", "Enter");
      await typist.type("local a = math.p");
      await typist.sees(".marked-error", "math.p");
      await typist.typeSlowly(" -- a");
      await typist.hasSaved("rain.lua", rainWith("local a = math.p -- a"));

      // Past the message, and back.
      await typist.press("ArrowDown", "ArrowUp", "End", ...Array(5).fill("Backspace"));
      await typist.sees(".marked-error", "math.p");
      await typist.typeSlowly("i\na = 1");
      await typist.hasSaved("rain.lua", rainWith("local a = math.pi\na = 1"));
      await typist.sees("#problems", "No problems");

      await page.select("#files", "effects/pack.toml");
      await page.focus(".cm-content");
      await typist.press("End", "Backspace");
      await typist.sees(".marked-error", "format =");
      await typist.typeSlowly("1 #");
      await typist.hasSaved("pack.toml", bundled("pack.toml").replace("format = 1", "format = 1 #"));

      // CodeMirror has drawn only a part of the file.
      await typist.selectAll();
      await typist.type("#");
      await typist.hasSaved("pack.toml", "#");
    });

    typingTest("a completion takes only the keys that ask for it", async (typist) => {
      await typist.startOver("if a > 0 then");
      await typist.isOffered("then");
      await typist.typeSlowly("\na = 2");
      await typist.hasSaved("rain.lua", "if a > 0 then\n  a = 2");

      await typist.startOver("smooths");
      await typist.isOffered("smoothstep");
      await typist.press("Tab");
      await typist.type(" math.ata");
      await typist.isOffered("atan");
      await typist.press("ArrowDown", "Enter");
      await typist.hasSaved("rain.lua", "smoothstep math.atan2");

      await typist.startOver('texture "s.png"');
      await typist.press(...Array('.png"'.length).fill("ArrowLeft"));
      await typist.type("par");
      await typist.isOffered("sparkle.png");
      await typist.press("Tab");
      await typist.hasSaved("rain.lua", 'texture "sparkle.png"');
    });
  });
}
