const FIRST_BORROWED = 1 << 30;
const KINDS = ["Buffer", "Framebuffer", "Program", "Sampler", "Shader", "Texture", "VertexArray"] as const;

export function isOfKind(object: unknown, kind: (typeof KINDS)[number]): boolean {
  // Not `instanceof`, since the canvas may belong to another frame.
  return Object.prototype.toString.call(object).startsWith(`[object WebGL${kind}`);
}

/**
 * OpenGL's numbers for WebGL's objects. Emscripten has such a table too, but it takes an object that the game made for
 * null, and so could not restore the game's state.
 */
export class Names {
  readonly #own = new Map<number, object | null>();
  readonly #borrowed: object[] = [];
  #last = 0;

  add(object: object | null): number {
    this.#own.set(++this.#last, object);
    return this.#last;
  }

  /** Names any object until `giveBack`. */
  borrow(object: object | null | undefined): number {
    return object ? FIRST_BORROWED + this.#borrowed.push(object) - 1 : 0;
  }

  giveBack(): void {
    this.#borrowed.length = 0;
  }

  get(name: number): object | null {
    return (name < FIRST_BORROWED ? this.#own.get(name) : this.#borrowed[name - FIRST_BORROWED]) ?? null;
  }

  /** For a function of WebGL that takes no null. */
  need(name: number): object {
    return this.get(name) as object;
  }

  /** In place of an engine that has stopped. Deleting also unbinds what it left bound. */
  deleteAll(gl: WebGL2RenderingContext): void {
    for (const object of this.#own.values()) {
      const kind = KINDS.find((each) => isOfKind(object, each));
      if (kind) gl[`delete${kind}`](object);
    }
  }

  take(name: number): object | null {
    const object = this.get(name);
    this.#own.delete(name);
    return object;
  }
}
