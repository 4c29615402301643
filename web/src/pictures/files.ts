// The pictures that drafts and unsent chirps hold. They are too large for localStorage, so that has
// only their ids, and the bytes are in IndexedDB.

import { keys, read } from "../lib/storage.ts";

const store = "files";
let database: Promise<IDBDatabase> | undefined;

/** A name starts with the picture's id, and may go on after a dot. */
export function readFile<T>(name: string): Promise<T | undefined> {
  return transact("readonly", (files) => files.get(name));
}

export async function writeFile(name: string, value: unknown): Promise<void> {
  await transact("readwrite", (files) => files.put(value, name));
}

/** Deletes each picture that nothing stored names: it was sent or discarded, or its owner has signed out. */
export async function sweepFiles(): Promise<void> {
  try {
    const names = (await transact("readonly", (files) => files.getAllKeys())) as string[];
    const stored = JSON.stringify(names.length > 0 && keys().map((key) => read(key)));
    for (const name of names) {
      if (!stored.includes(name.replace(/\..*/, "")))
        await transact("readwrite", (files) => files.delete(name));
    }
  } catch {
    // Where the database is forbidden, it holds nothing.
  }
}

/** Resolves when the change is stored, which is later than when its request has succeeded. */
async function transact<T>(
  mode: IDBTransactionMode,
  ask: (files: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  database ??= open();
  const transaction = (await database).transaction(store, mode);
  const request = ask(transaction.objectStore(store));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("chirper");
    request.onupgradeneeded = () => request.result.createObjectStore(store);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
