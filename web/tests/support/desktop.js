import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const PROGRAM = process.env.MIZZLE ?? fileURLToPath(new URL("../../../target/debug/mizzle", import.meta.url));

/** What the desktop program prints. Throws if it fails. */
export function runDesktop(words, folder) {
  return execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}
