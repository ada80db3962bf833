// What the user typed and chose, as one value. Controls and the address only show it.
//
// It is kept in the tab's current history entry, which outlives a reload, belongs to one tab and
// needs no storage. Files are held in memory alone.
import { all, display, displayed } from "./dom.js";

/**
 * @typedef {object} View
 * @property {string} name
 * @property {HTMLElement} root
 * @property {import("./dom.js").Control[]} controls Those that are never redrawn.
 * @property {Record<string, string>} fields What Python last said that they show.
 *
 * @typedef {object} Workspace
 * @property {Record<string, string>} typed By "group.name": the boxes within a `data-linked="group"`,
 *   which links carry. Views that have the same box share its value. "link.group" marks the link
 *   that last set a group.
 * @property {Record<string, Record<string, string[]>>} edits By view and name: what was entered in
 *   other controls and has had no reply. A reply that was already on its way must not undo it.
 * @property {unknown} state Python's own. It never holds an item's text.
 */

/** @type {Workspace} */
export const workspace = { typed: {}, edits: {}, state: {}, ...history.state };
/** @type {Map<string, File>} */
export const files = new Map();
/** @type {View[]} */
export const views = [];
/** @type {View} */
export let current;

/** Browsers ignore or refuse more than 100 writes to the history in 10 seconds. */
const MOST_WRITES = 60;
/** @type {number[]} */
let writes = [];
let rewrite = 0;
/** The fragment as it was last read or written. Any other is a link that has yet to be read. */
let address = "";

/** @param {Element} control */
const groupOf = (control) => control.closest("[data-linked]")?.getAttribute("data-linked");
/** @param {import("./dom.js").Control} control */
export const keyOf = (control) => groupOf(control) && `${groupOf(control)}.${control.name}`;

/** Makes a view's controls show the workspace. @param {View} view */
export function refresh(view) {
  for (const control of view.controls) {
    const key = keyOf(control);
    const edit = workspace.edits[view.name]?.[control.name];
    const entered = key ? workspace.typed[key] : edit && (edit[0] ?? "");
    display(control, entered ?? view.fields[control.name]);
  }
}

/** @param {string | null} name */
export function show(name) {
  current = views.find((view) => view.name === name) ?? views[0];
  for (const view of views) view.root.hidden = view !== current;
  for (const tab of all(document, "header [data-show]")) {
    tab.ariaCurrent = tab.dataset.show === current.name ? "page" : null;
  }
  refresh(current);
}

/**
 * Takes up the address. A new link replaces the groups that it names, or without a view, all that
 * the first view has. Back and Forward change the view, and undo nothing but such a link.
 * @returns {boolean} Whether a new link brought values.
 */
export function arrive() {
  const link = new URLSearchParams(location.hash.slice(1));
  /** @type {Workspace | null} */
  const entry = history.state;
  address = location.hash;
  show(link.get("view"));
  // Guesses without counts leave the counts alone. Released links call their items "run_size".
  const isGuess = link.get("start") === "guesses" && !link.has("tp");
  if (isGuess && link.has("run_size")) {
    link.set("items", link.get("items") ?? link.get("run_size") ?? "");
    link.delete("run_size");
  }
  const mark = String(Math.random());
  const linked = current.controls.filter(groupOf);
  const named = linked.filter(({ name }) => link.has(name));
  for (const group of new Set(linked.map((control) => groupOf(control) ?? ""))) {
    const own = linked.filter((control) => groupOf(control) === group);
    const origin = `link.${group}`;
    /** @type {[string, string][]} */
    let values;
    if (entry) {
      if (entry.typed[origin] === workspace.typed[origin]) continue;
      values = Object.entries(entry.typed);
    } else {
      if (link.has("view") && !own.some((control) => named.includes(control))) continue;
      // By way of the controls, so that a value is one that they can show.
      for (const control of own) display(control, link.get(control.name) ?? undefined);
      values = named.map((one) => [keyOf(one) ?? "", displayed(own, one.name)[0] ?? ""]);
      if (isGuess && group === "counts") values.unshift(...Object.entries(workspace.typed));
      values.push([origin, mark]);
    }
    const isOwn = (/** @type {[string, string]} */ [key]) =>
      key === origin || key.startsWith(`${group}.`);
    const others = Object.entries(workspace.typed).filter((pair) => !isOwn(pair));
    workspace.typed = Object.fromEntries([...others, ...values.filter(isOwn)]);
  }
  refresh(current);
  save();
  return !entry && named.length > 0;
}

/** The link to what is in view. One that says the same in another order is left as it is. */
function fragment() {
  const link = new URLSearchParams(current === views[0] ? {} : { view: current.name });
  for (const control of current.controls) {
    const value = workspace.typed[keyOf(control) ?? ""];
    if (value) link.set(control.name, value);
  }
  const said = [link, new URLSearchParams(address.slice(1))].map((one) => `${[...one].sort()}`);
  return said[0] === said[1] ? location.href : `#${link}`;
}

/** @param {"pushState" | "replaceState"} [how] */
export function write(how = "replaceState") {
  clearTimeout(rewrite);
  rewrite = 0;
  if (location.hash !== address) return;
  writes.push(performance.now());
  try {
    history[how](workspace, "", fragment());
    address = location.hash;
  } catch {
    rewrite = window.setTimeout(write, 1000);
  }
}

/** Keeps the workspace without making a history entry. */
export function save() {
  if (JSON.stringify(history.state) === JSON.stringify(workspace)) return;
  writes = writes.filter((time) => time > performance.now() - 10_000);
  if (writes.length < MOST_WRITES) write();
  else rewrite ||= window.setTimeout(write, 400);
}

/** Before the entry is left, as a write may be waiting. */
export function flush() {
  if (rewrite) write();
}
