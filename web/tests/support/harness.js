import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { createServer } from "vite";
import { launch, openPage } from "./browser.js";

/** Serves the built package, with page.js's helpers. */
export async function serve(headers = {}) {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const server = await createServer({
    root,
    configFile: false,
    logLevel: "error",
    appType: "mpa",
    optimizeDeps: { noDiscovery: true },
    server: { port: 0, host: "127.0.0.1", ws: false, watch: null, headers },
  });
  await server.listen();
  return { url: `${server.resolvedUrls.local[0]}tests/support/index.html`, close: () => server.close() };
}

/** Gives a `test` whose body gets `inPage`, which runs a function in a fresh page. */
export function pageTests() {
  let server;
  let browser;
  before(async () => {
    [server, browser] = await Promise.all([serve(), launch()]);
  });
  after(() => Promise.all([server.close(), browser.close()]));
  return (name, body) =>
    test(name, async () => {
      const page = await openPage(browser, server.url);
      try {
        await body((action, argument) => page.evaluate(action, argument), page);
        assert.deepEqual(
          page.faults.filter((fault) => !fault.includes("WebSocket")),
          [],
        );
      } finally {
        await page.close();
      }
    });
}
