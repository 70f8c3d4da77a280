import { MizzleError } from "./error.js";
import type { Native, Pointer } from "./native.js";

/** How a C type lies in memory. */
export interface Layout<Read, Written = Read> {
  readonly size: number;
  readonly alignment: number;
  read(memory: Memory, at: Pointer): Read;
  /** `name` is for the message, if the value is wrong. */
  write(memory: Memory, at: Pointer, value: Written, name: string): void;
}

const encoder = new TextEncoder();

/** The module's memory, and the copies of one call's arguments in it. */
export class Memory {
  readonly #native: Native;
  readonly #arguments: Pointer[] = [];
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  constructor(native: Native) {
    this.#native = native;
  }

  /** Growing replaces the buffer, so keep this no longer than until the next call. */
  get bytes(): Uint8Array<ArrayBuffer> {
    return this.#native.HEAPU8;
  }

  get view(): DataView {
    if (this.#bytes !== this.bytes) {
      this.#bytes = this.bytes;
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#view;
  }

  /** Zeroed, and valid until `release`. */
  allocate(size: number): Pointer {
    const block = size < 2 ** 31 ? this.#native._malloc(Math.max(size, 1)) : 0;
    if (!block) throw new MizzleError(`there is no memory for ${size} bytes`);
    this.#arguments.push(block);
    this.bytes.fill(0, block, block + size);
    return block;
  }

  release(): void {
    for (const block of this.#arguments) this.#native._free(block);
    this.#arguments.length = 0;
  }

  put<Written>(layout: Layout<unknown, Written>, value: Written, name: string): Pointer {
    const block = this.allocate(layout.size);
    layout.write(this, block, value, name);
    return block;
  }

  /** With a NUL after them. */
  putBytes(bytes: Uint8Array): Pointer {
    const block = this.allocate(bytes.length + 1);
    this.bytes.set(bytes, block);
    return block;
  }

  putFloats(values: ArrayLike<number>): Pointer {
    const block = this.allocate(values.length * 4);
    new Float32Array(this.bytes.buffer, block, values.length).set(values);
    return block;
  }

  putText(text: string, name = "name"): Pointer {
    if (typeof text !== "string" || text.includes("\0")) {
      throw new TypeError(`\`${name}\` must be a string with no NUL in it, not ${String(text)}`);
    }
    return this.putBytes(encoder.encode(text));
  }

  text(at: Pointer, mostBytes?: number): string {
    return this.#native.UTF8ToString(at, mostBytes);
  }

  array<Read>(layout: Layout<Read, never>, start: Pointer, count: number): Read[] {
    return Array.from({ length: count }, (_, index) => layout.read(this, start + index * layout.size));
  }

  /** Reads one of C's lists, which count from 0 and end in a null. */
  list<Read>(layout: Layout<Read, never>, itemAt: (index: number) => Pointer): Read[] {
    const items: Read[] = [];
    for (let at = itemAt(0); at; at = itemAt(items.length)) items.push(layout.read(this, at));
    return items;
  }
}

export function bytesOf(source: ArrayBuffer | ArrayBufferView, name: string): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new TypeError(`\`${name}\` must be an ArrayBuffer or a typed array, not ${String(source)}`);
}
