// Opens or closes the folds of the item being read, as the button that unfolds them stands.
import { all } from "./dom.js";

/** @type {WeakMap<Element, boolean>} Each is set once, so that a fold can still be used alone. */
const unfolded = new WeakMap();

/** @param {HTMLElement} root */
export function unfold(root) {
  const item = root.querySelector("[data-fixed]");
  const isOpen = Boolean(root.querySelector("[data-action=bench-unfold][aria-pressed=true]"));
  if (!item || isOpen === unfolded.get(item)) return;
  // A prompt that repeats need not be read again with each item.
  const folds = unfolded.has(item) ? "details:not(.source)" : "details:not(.source, .prompt)";
  if (isOpen || unfolded.has(item)) {
    for (const fold of all(item, folds)) fold.toggleAttribute("open", isOpen);
  }
  unfolded.set(item, isOpen);
}
