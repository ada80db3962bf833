// The few things that the shim does to the document.

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();
/** Attributes that the user or the shim sets, and Python does not know of. */
const OWN = ["open", "data-fresh"];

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

/** What tells an element from another that takes its place. @param {Node} node */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const marks = ["name", "data-key", "data-action", "data-steady", "data-fixed", "data-subject"];
  return `${node.nodeName} ${marks.map((mark) => node.getAttribute(mark))}`;
}

/**
 * Gives `parent` the children of `wanted`. A `data-fixed` stays as it is while its value does.
 * @param {Node} parent @param {Node} wanted @param {object} unanswered
 */
function morph(parent, wanted, unanswered) {
  const news = [...wanted.childNodes];
  const lastPlace = new Map(news.map((node, at) => [identity(node), at]));
  const olds = [...parent.childNodes].reverse();
  for (const [at, node] of news.entries()) {
    const isGone = (/** @type {Node} */ one) => (lastPlace.get(identity(one)) ?? -1) < at;
    while (olds.length && isGone(olds[olds.length - 1])) olds.pop()?.remove();
    const old = olds.at(-1);
    if (!old || identity(old) !== identity(node)) {
      parent.insertBefore(node, old ?? null);
      continue;
    }
    olds.pop();
    if (!(old instanceof Element && node instanceof Element)) {
      if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    } else if (!old.hasAttribute("data-fixed")) update(old, node, unanswered);
  }
  for (const old of olds) old.remove();
}

/** @param {Element} old @param {Element} wanted @param {object} unanswered */
function update(old, wanted, unanswered) {
  for (const name of old.getAttributeNames()) {
    if (!(wanted.hasAttribute(name) || OWN.includes(name))) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const [control, { value, checked }] = /** @type {HTMLInputElement[]} */ ([old, wanted]);
  morph(old, wanted, unanswered);
  if (!old.matches("input, select, textarea") || control.name in unanswered) return;
  if (old.matches("input")) control.checked = checked;
  // A space just typed is not yet part of what Python keeps.
  if (control.value.trim() !== value.trim()) control.value = value;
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
