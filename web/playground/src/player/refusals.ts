import { MizzleError } from "mizzle";

export function hasStopped(error: unknown): boolean {
  return error instanceof MizzleError && error.message.startsWith("the engine has stopped");
}

/** Undefined if the engine refuses, as it does while a script does not load. Its diagnostics give the reason. */
export function unlessRefused<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch (error) {
    if (error instanceof MizzleError && !hasStopped(error)) return undefined;
    throw error;
  }
}
