function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Values in IndexedDB, for what would fill localStorage and crowd out the scripts. Its methods reject if it fails. */
export class Store {
  readonly #database: string;
  readonly #name: string;
  readonly #tabs: BroadcastChannel;

  constructor(database: string, name: string) {
    this.#database = database;
    this.#name = name;
    this.#tabs = new BroadcastChannel(`${database}:${name}`);
  }

  async readAll(): Promise<Map<string, unknown>> {
    const store = await this.#open("readonly");
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    return new Map(keys.map((key, index) => [String(key), values[index]]));
  }

  /** Undefined removes it. */
  async write(key: string, value: unknown): Promise<void> {
    const store = await this.#open("readwrite");
    if (value === undefined) store.delete(key);
    else store.put(value, key);
    await new Promise((resolve, reject) => {
      store.transaction.oncomplete = resolve;
      store.transaction.onabort = () => reject(store.transaction.error);
    });
    this.#tabs.postMessage([key, value]);
  }

  /** Hears what other tabs write. */
  watch(listener: (key: string, value: unknown) => void): void {
    this.#tabs.onmessage = ({ data }: MessageEvent<[string, unknown]>) => listener(...data);
  }

  async #open(mode: IDBTransactionMode): Promise<IDBObjectStore> {
    const opening = indexedDB.open(this.#database);
    opening.onupgradeneeded = () => opening.result.createObjectStore(this.#name);
    const database = await resultOf(opening);
    const store = database.transaction(this.#name, mode).objectStore(this.#name);
    // It waits for the transaction.
    database.close();
    return store;
  }
}
