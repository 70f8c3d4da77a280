// Pictures are kept in IndexedDB, since a few would fill localStorage and crowd out the scripts.

const STORE = "pictures";

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openStore(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const opening = indexedDB.open("mizzle");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  const store = database.transaction(STORE, mode).objectStore(STORE);
  // It waits for the transaction.
  database.close();
  return store;
}

export async function loadPictures(): Promise<[name: string, bytes: unknown][]> {
  const store = await openStore("readonly");
  const [names, contents] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  return names.map((name, index) => [String(name), contents[index]]);
}

/** Undefined removes it. */
export async function savePicture(name: string, bytes: Uint8Array | undefined): Promise<void> {
  const store = await openStore("readwrite");
  if (bytes) store.put(bytes, name);
  else store.delete(name);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
}
