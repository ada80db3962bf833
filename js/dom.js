// The few things that the shim does to the document.
import { morph } from "./morph.js";

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root @param {string} selector @returns {T[]}
 */
export function all(root, selector) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root @param {string} selector @returns {T}
 */
export function one(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page lacks ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * Replaces a region's content, keeping the focus and which folds are open.
 * Around and within a `data-steady`, elements stay, and with them the caret and the scroll.
 * @param {HTMLElement} region @param {string} html
 * @param {object} [unanswered] By name, the controls that have been changed since `html` was made.
 */
export function patch(region, html, unanswered = {}) {
  if (shown.get(region) === html) return;
  shown.set(region, html);
  const folds = () => /** @type {HTMLDetailsElement[]} */ (all(region, "details"));
  const wasOpen = new Map(folds().map((fold) => [fold.dataset.key, fold.open]));
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const isSteady = region.querySelector("[data-steady]") && html.includes(" data-steady=");
  if (isSteady) {
    const wanted = Object.assign(document.createElement("template"), { innerHTML: html });
    morph(region, wanted.content, unanswered);
  } else region.innerHTML = html;
  // For the stylesheet: WebKit does not notice when :empty changes inside :has().
  region.toggleAttribute("data-filled", html !== "");
  for (const fold of folds()) {
    if (!fold.closest("[data-steady]")) fold.open = wasOpen.get(fold.dataset.key) ?? fold.open;
  }
  if (!focused || focused.isConnected) return;
  // Another box of the same kind would take the rest of what is being typed.
  if (focused.closest("[data-subject]") && isSteady) return;
  const twins = all(region, focused.tagName).filter((other) => kind(other) === kind(focused));
  const same = twins.find((twin) => chosen(twin) === chosen(focused));
  // A control that is gone hands the focus to what it brought about.
  const results = one(region.closest("[data-view]") ?? document, ".results");
  // One answer never hands it to another, which a second press of the key would then give.
  const next = focused.closest(".answers") ? undefined : twins.at(-1);
  (same ?? next ?? results).focus({ preventScroll: true });
}

/** @param {EventTarget | null} target */
export const isTyping = (target) =>
  target instanceof Element && target.matches("input:not([type]), textarea");

/**
 * As if `text` were typed at the caret, over some characters before it.
 * @param {HTMLTextAreaElement} box @param {string} text
 */
export function type(box, text, over = 0) {
  box.setRangeText(text, Math.max(box.selectionStart - over, 0), box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Its region no longer shows what was drawn, so the next reply redraws it. @param {Element} control */
export function touch(control) {
  shown.delete(control.closest("[data-region]") ?? control);
}

/** @param {Element} control */
function kind(control) {
  const marks = ["name", "data-action", "data-command"].map((mark) => control.getAttribute(mark));
  return `${marks}${control.closest("details")?.dataset.key}`;
}

/** @param {Element} control */
function chosen(control) {
  // Two questions may have answers in the same words.
  if (control.closest(".answers")) return control.getAttribute("value");
  return control instanceof HTMLSelectElement ? control.value : control.textContent;
}

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @param {Control} control @returns {control is HTMLInputElement} */
const isTicked = (control) => ["radio", "checkbox"].includes(control.type);

/** @param {Control[]} controls @param {string} name */
export function displayed(controls, name) {
  return controls
    .filter((one) => one.name === name && !(isTicked(one) && !one.checked))
    .map((one) => one.value);
}

/** @param {Control} control @param {string} [value] Without one, it shows its default. */
export function display(control, value) {
  const before = displayed([control], control.name)[0];
  if (isTicked(control)) {
    control.checked = value === undefined ? control.defaultChecked : control.value === value;
  } else {
    const wanted = value ?? control.getAttribute("value") ?? "";
    // Setting the same text again would move the caret.
    if (before !== wanted) control.value = wanted;
  }
  const now = displayed([control], control.name)[0];
  if (value && now && now !== before) control.closest("details")?.setAttribute("open", "");
}

/** Scrolls a result into view unless it is there, with what fits of its lead-in.
 * @param {HTMLElement} result */
export function reveal(result) {
  if ("reading" in result.dataset) {
    // One item after another starts at the same height, and the keyboard goes on from it.
    result.scrollIntoView({ block: result.dataset.reading === "open" ? "start" : "center" });
    if (!result.contains(document.activeElement)) result.focus({ preventScroll: true });
    return;
  }
  const { top, bottom } = result.getBoundingClientRect();
  const lowest = 0.6 * innerHeight;
  if (top >= 0 && (top < lowest || bottom <= innerHeight)) return;
  const view = result.closest("[data-view]") ?? result;
  const starts = [...all(view, ".results, .tabs"), ...all(view, ".files")];
  const leads = starts.map((start) => top - start.getBoundingClientRect().top + 8);
  scrollBy(0, top - (leads.find((lead) => lead > 0 && lead < lowest) ?? lowest / 2));
}

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
