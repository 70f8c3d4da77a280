/** What mizzle refused, and why. A fault in a script is not one of these, but a diagnostic. */
export class MizzleError extends Error {
  override name = "MizzleError";
}

export function finite(value: unknown, name: string): number {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw new TypeError(`\`${name}\` must be a finite number, not ${String(value)}`);
}

/** As `finite`, where infinity has a meaning. */
export function numeric(value: unknown, name: string): number {
  return value === Infinity || value === -Infinity ? value : finite(value, name);
}

export function whole(value: unknown, name: string, most = 0xffff_ffff): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new TypeError(`\`${name}\` must be a whole number from 0 to ${most}, not ${String(value)}`);
}

export function between(value: unknown, name: string, least: number, most: number): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  throw new TypeError(`\`${name}\` must be a number from ${least} to ${most}, not ${String(value)}`);
}
