// What a view keeps in the browser. Where that fails, it is held here until the page closes.

const PREFIX = "judge-calibrator/";
/** @type {Map<string, {text: string, over: string}>} With the text that it was to replace. */
const unsaved = new Map();
/** @type {WeakMap<object, Map<string, string>>} What each reader was last given. */
const given = new WeakMap();

/** @param {string} name */
function read(name) {
  try {
    return localStorage.getItem(PREFIX + name) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} name @param {string} text "" erases. @returns {boolean} Whether it was kept. */
export function keep(name, text) {
  const present = read(name);
  const over = unsaved.get(name)?.over ?? present;
  try {
    // While this tab could not save, another did. Both versions stay.
    if (present && present !== over)
      localStorage.setItem(`${PREFIX}${name}/${Date.now()}`, present);
    if (text) localStorage.setItem(PREFIX + name, text);
    else localStorage.removeItem(PREFIX + name);
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, { text, over });
    return false;
  }
}

/** The entry of this name, and those beneath it. @param {string} folder */
export function entries(folder) {
  const names = [...unsaved.keys()];
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    names.push(...keys.map((key) => key.slice(PREFIX.length)));
  } catch {} // Storage is forbidden, so all is in memory.
  const own = names.filter((name) => name.split("/")[0] === folder);
  return new Map(own.map((name) => [name, unsaved.get(name)?.text ?? read(name)]));
}

/**
 * Asks with what is kept now, and again if another tab has meanwhile changed an entry that the
 * reply would store. An entry that this reader has already is passed as null.
 * @template {{effects: Record<string, string>[]}} Reply
 * @param {string | undefined} folder @param {object} reader
 * @param {(kept: object) => Promise<Reply>} ask @returns {Promise<Reply>}
 */
export async function withKept(folder, reader, ask) {
  if (!folder) return ask({});
  for (const [name, { text }] of [...unsaved]) keep(name, text); // Room may have been made.
  const can_store = keep("probe", "1") && keep("probe", "") && !unsaved.size;
  const [before, known] = [entries(folder), given.get(reader)];
  const news = [...before].map(([name, text]) => [name, known?.get(name) === text ? null : text]);
  given.delete(reader);
  const reply = await ask({ stored: Object.fromEntries(news), can_store });
  const stores = reply.effects.filter(({ kind }) => kind === "store");
  const made = stores.map(({ name, text }) => /** @type {const} */ ([name, text]));
  given.set(reader, new Map([...before, ...made]));
  const isOvertaken = stores.some(
    ({ name }) => !unsaved.has(name) && read(name) !== (before.get(name) ?? ""),
  );
  return isOvertaken ? withKept(folder, reader, ask) : reply;
}
