// The browser's storage, which all local pages may share and which may be full or forbidden.
// A key is a path such as ["decision", run, doc_id]. Each is written alone, so no tab overwrites another's work.

const PREFIX = "bunrui:";
const refused = new Map(); // what could not be written

const pathOf = (key) => JSON.parse(key.slice(PREFIX.length));

/** Null removes the key. */
export function keep(path, value) {
  const key = PREFIX + JSON.stringify(path);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    refused.delete(key);
  } catch {
    refused.set(key, value);
  }
}

/** Every [path, value] whose path begins with `start`. */
export function kept(...start) {
  const beginning = PREFIX + JSON.stringify(start).slice(0, -1);
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(beginning));
    return keys.map((key) => [pathOf(key), JSON.parse(localStorage.getItem(key))]);
  } catch {
    return [];
  }
}

export const isStorageFailing = () => refused.size > 0;

export function keepRefused() {
  for (const [key, value] of [...refused]) keep(pathOf(key), value);
}

export function whenAnotherTabKeeps(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX)) listener(pathOf(key), JSON.parse(newValue));
  });
}
