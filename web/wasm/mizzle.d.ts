// The loader that Emscripten writes beside this file. See scripts/wasm.

export interface Runtime {
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  readonly wasmTable: WebAssembly.Table;
  UTF8ToString(pointer: number, mostBytes?: number): string;
  addFunction(callback: (...values: number[]) => unknown, signature: string): number;
  stackSave(): number;
  removeFunction(pointer: number): void;
}

export default function start(options: {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
}): Promise<Runtime>;
