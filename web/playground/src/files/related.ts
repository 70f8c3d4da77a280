import { scriptOf } from "./paths.js";

const REQUIRE = /\brequire[\s(]*["']([\w./-]+)["']/g;
/** On a line that calls `fx:play`, any word in quotes may be an effect. */
const QUOTED = /["']([\w/-]+)["']/g;

function namedIn(text: string): string[] {
  const modules = [...text.matchAll(REQUIRE)].map(([, name = ""]) => name.replaceAll(".", "/"));
  const playing = text.split("\n").filter((line) => line.includes(":play"));
  const played = [...playing.join("\n").matchAll(QUOTED)].map(([, name = ""]) => name);
  return [...modules, ...played].map((name) => scriptOf(name.toLowerCase()));
}

/** These files, the modules that they require and the effects that they play, however deep. */
export function withRelated(paths: string[], workspace: { read: (path: string) => string | undefined }): string[] {
  const found = new Set(paths);
  for (const path of found) {
    for (const named of namedIn(workspace.read(path) ?? "")) found.add(named);
  }
  return [...found].filter((path) => workspace.read(path) !== undefined);
}
