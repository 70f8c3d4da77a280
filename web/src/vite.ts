import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type ErrorPayload, normalizePath, type Plugin } from "vite";
import type { Diagnostic } from "./types.js";
import { FAULT, SAVED, type Saved } from "./vite/messages.js";

const ID = "virtual:mizzle-pack";
const RESOLVED_ID = `\0${ID}`;
const FOLDERS = ["effects", "assets"];
const PACKED = /^(effects\/.*\.(lua|toml)|assets\/.*\.(png|jpe?g|tga|bmp|glb|gltf|bin|ogg|wav))$/i;
const PAGE_HALF = normalizePath(fileURLToPath(new URL("./vite/page.js", import.meta.url)));

export interface PluginOptions {
  /** The folder that holds effects/ and assets/, from Vite's root. By default it is the root. */
  pack?: string;
}

/** Editors and macOS leave hidden files beside the real ones. */
function isPacked(path: string): boolean {
  return PACKED.test(path) && !path.includes("/.");
}

async function pathsIn(root: string): Promise<string[]> {
  const folders = FOLDERS.filter((folder) => existsSync(join(root, folder)));
  if (folders.length === 0) throw new Error(`${root} has no effects/ or assets/: set the plug-in's \`pack\` option`);
  const lists = folders.map(async (folder) => {
    const names = await readdir(join(root, folder), { recursive: true });
    return names.map((name) => normalizePath(join(folder, name)));
  });
  return (await Promise.all(lists)).flat().filter(isPacked).sort();
}

async function savedOf(root: string, path: string): Promise<Saved> {
  return { path, base64: await readFile(join(root, path), "base64").catch(() => null) };
}

function overlayOf(root: string, { file, line, message, excerpt, hint }: Diagnostic): ErrorPayload {
  const path = join(root, file);
  return {
    type: "error",
    err: {
      plugin: "mizzle",
      message: hint ? `${message}\nhelp: ${hint}` : message,
      stack: "",
      id: path,
      frame: excerpt && `${line} | ${excerpt}\n`,
      ...(line > 0 && { loc: { file: path, line, column: 1 } }),
    },
  };
}

/**
 * Provides the module "virtual:mizzle-pack". While the dev server runs, a saved file changes in the running game, and a
 * script's error shows in the overlay. A build puts the files among the site's assets.
 */
export default function mizzle(options: PluginOptions = {}): Plugin {
  let root = "";
  let isServing = false;
  return {
    name: "mizzle",
    // A bundled copy would have a `Folder` of its own.
    config: () => ({ optimizeDeps: { exclude: ["mizzle"] } }),
    configResolved(config) {
      root = resolve(config.root, options.pack ?? ".");
      isServing = config.command === "serve";
    },
    resolveId: (id) => (id === ID ? RESOLVED_ID : undefined),

    async load(id) {
      if (id !== RESOLVED_ID) return undefined;
      const paths = await pathsIn(root);
      if (isServing) {
        const files = await Promise.all(paths.map((path) => savedOf(root, path)));
        return `import { follow } from ${JSON.stringify(PAGE_HALF)};
          export default follow(${JSON.stringify(files)}, import.meta.hot);`;
      }
      const entries = paths.map(async (path) => {
        this.addWatchFile(join(root, path));
        const asset = this.emitFile({ type: "asset", name: basename(path), source: await readFile(join(root, path)) });
        return `${JSON.stringify(path)}: new URL(import.meta.ROLLUP_FILE_URL_${asset}, import.meta.url)`;
      });
      return `export default { ${(await Promise.all(entries)).join(", ")} };`;
    },

    configureServer(server) {
      server.watcher.add(FOLDERS.map((folder) => join(root, folder)));
      server.ws.on(FAULT, (fault: Diagnostic, client) => client.send(overlayOf(root, fault)));
    },

    async hotUpdate({ file, type, read }) {
      const path = normalizePath(relative(root, file));
      if (this.environment.name !== "client" || !isPacked(path)) return;
      // It waits for an editor that empties a file before writing it.
      if (type !== "delete") await Promise.resolve(read()).catch(() => "");
      const pack = this.environment.moduleGraph.getModuleById(RESOLVED_ID);
      if (pack) this.environment.moduleGraph.invalidateModule(pack);
      this.environment.hot.send(SAVED, await savedOf(root, path));
    },
  };
}
