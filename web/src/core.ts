import start from "../wasm/mizzle.js";
import { MizzleError } from "./error.js";
import { vec3 } from "./layouts.js";
import { Memory } from "./memory.js";
import type { Native, Pointer } from "./native.js";
import type { Vec3 } from "./types.js";

/** What a call into C works with. */
export interface Call {
  readonly native: Native;
  readonly memory: Memory;
  /** 0 until it is made. */
  engine: Pointer;
}

/** One engine in a WebAssembly instance of its own, so that nothing that befalls it reaches another. */
export class Core {
  /** Or why there is none. */
  #call: Call | string;

  private constructor(native: Native) {
    this.#call = { native, memory: new Memory(native), engine: 0 };
  }

  static start(module: WebAssembly.Module): Promise<Core> {
    return new Promise((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, receive: (made: WebAssembly.Instance) => void): void => {
        WebAssembly.instantiate(module, imports).then(receive).catch(reject);
      };
      start({ instantiateWasm }).then((runtime) => resolve(new Core(runtime as Native)), reject);
    });
  }

  get isAlive(): boolean {
    return typeof this.#call !== "string";
  }

  /** Frees the arguments that `work` has put in memory. It must not run the game's code, nor call this again. */
  call<Result>(work: (call: Call) => Result): Result {
    const call = this.#call;
    if (typeof call === "string") throw new MizzleError(call);
    const stack = call.native.stackSave();
    try {
      return work(call);
    } catch (error) {
      if (call.native.stackSave() === stack) throw error;
      // It came from within the module and skipped Rust's clean-up, so nothing in the memory can be trusted.
      this.#call = `the engine has stopped, and a new one is needed: ${String(error)}`;
      throw new MizzleError(this.#call, { cause: error });
    } finally {
      if (this.isAlive) call.memory.release();
    }
  }

  /** For a function that fails by returning false, 0 or null. */
  attempt<Result>(work: (call: Call) => Result): Result {
    return this.call((call) => succeeded(call, work(call)));
  }

  /** For a function that returns a `MizzleVec3`. */
  vector(work: (call: Call, result: Pointer) => void): Vec3 {
    return this.call((call) => {
      const result = call.memory.allocate(vec3.size);
      work(call, result);
      return vec3.read(call.memory, result);
    });
  }

  /** The memory goes with the instance, so nothing in it needs freeing. */
  dispose(): void {
    this.#call = "the engine has been disposed of";
  }
}

export function lastError({ native, memory, engine }: Call): string {
  return memory.text(native._mizzle_last_error(engine));
}

export function succeeded<Result>(call: Call, result: Result): Result {
  if (!result) throw new MizzleError(lastError(call));
  return result;
}
