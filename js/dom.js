// The few things that the shim does to the document.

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
 * @param {HTMLElement} region @param {string} html
 */
export function patch(region, html) {
  if (shown.get(region) === html) return;
  shown.set(region, html);
  const folds = () => /** @type {HTMLDetailsElement[]} */ (all(region, "details"));
  const wasOpen = new Map(folds().map((fold) => [fold.dataset.key, fold.open]));
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  region.innerHTML = html;
  // For the stylesheet: WebKit does not notice when :empty changes inside :has().
  region.toggleAttribute("data-filled", html !== "");
  for (const fold of folds()) fold.open = wasOpen.get(fold.dataset.key) ?? fold.open;
  if (!focused) return;
  const twins = all(region, focused.tagName).filter((other) => kind(other) === kind(focused));
  const same = twins.find((twin) => chosen(twin) === chosen(focused));
  // A control that is gone hands the focus to what it brought about.
  const results = one(region.closest("[data-view]") ?? document, ".results");
  // One answer never hands it to another, which a second press of the key would then give.
  const next = focused.closest(".answers") ? undefined : twins.at(-1);
  (same ?? next ?? results).focus({ preventScroll: true });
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

/** @param {HTMLFormElement} form @returns {[string, string][]} */
export function entries(form) {
  return /** @type {[string, string][]} */ (
    [...new FormData(form)].filter(([, value]) => typeof value === "string")
  );
}

/** @param {HTMLFormElement} form @param {Iterable<[string, string]>} values */
export function fill(form, values) {
  const inputs = /** @type {HTMLInputElement[]} */ (all(form, "[name]"));
  for (const [name, value] of values) {
    for (const input of inputs.filter((input) => input.name === name)) {
      if (input.type === "radio") input.checked = input.value === value;
      else input.value = value;
      if (value) input.closest("details")?.setAttribute("open", "");
    }
  }
}

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
