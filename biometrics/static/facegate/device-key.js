// The keys of a remembered browser, one for each account. No script can export a private key.

const ECDSA = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

const hex = (buffer) =>
  Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");

function inStore(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("facegate");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("keys", mode);
      const request = act(transaction.objectStore("keys"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** Rejects if the browser has nowhere to keep a key. */
export async function createKey() {
  await inStore("readwrite", (keys) => keys.count());
  const { privateKey, publicKey } = await crypto.subtle.generateKey(ECDSA, false, ["sign"]);
  return { privateKey, publicKey: hex(await crypto.subtle.exportKey("raw", publicKey)) };
}

export const saveKey = (device, key) => inStore("readwrite", (keys) => keys.put(key, device));

export const loadKey = (device) => inStore("readonly", (keys) => keys.get(device));

export async function sign(key, ...parts) {
  return hex(await crypto.subtle.sign(ECDSA, key, await new Blob(parts).arrayBuffer()));
}
