// Updates elements in place, so that the focus, the caret and the scroll stay.

/** Attributes that the user or the shim sets, and Python does not know of. */
const OWN = ["open", "data-fresh"];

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
export function morph(parent, wanted, unanswered) {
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
