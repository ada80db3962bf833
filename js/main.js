// Wires the markup's data- attributes to Python, and the address's fragment to the forms.
import { all, download, entries, fill, one, touch } from "./dom.js";
import { offlineCopy } from "./offline.js";
import { cancel, copy, LABELS, send, showReadyMade, start } from "./session.js";

/** @typedef {import("./session.js").View} View */

const CHANGE = { action: "change" };
/** After each of these, the same spot may hold the same button for something else. */
const ONCE = ["answer", "take-back", "remove", "erase-now", ...LABELS];
const app = one(document, "#app");
// Starting from the template also resets a page that the browser saved while it was in use.
app.replaceChildren(
  /** @type {HTMLTemplateElement} */ (one(document, "#pristine")).content.cloneNode(true),
);

/** @type {View[]} */
const views = all(app, "[data-view]").map((root) => ({
  name: root.dataset.view ?? "",
  root,
  form: one(root, "form"),
  files: new Map(),
  state: {},
  edits: new Map(),
}));
let current = views[0];
let rewrite = 0;

/** @param {string | null | undefined} name */
function show(name) {
  current = views.find((view) => view.name === name) ?? views[0];
  for (const view of views) view.root.hidden = view !== current;
  for (const tab of all(app, "[data-show]")) {
    tab.ariaCurrent = tab.dataset.show === current.name ? "page" : null;
  }
}

function readFragment() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  show(fragment.get("view"));
  if ("linked" in current.form.dataset) current.form.reset();
  current.edits.clear();
  fill(current.form, fragment);
  send(current, CHANGE);
  if (app.dataset.python !== "ready") showReadyMade(current);
}

function writeFragment() {
  const { form, name } = current;
  const fragment = new URLSearchParams(current === views[0] ? {} : { view: name });
  for (const [field, value] of "linked" in form.dataset ? entries(form) : []) {
    const control = form.elements.namedItem(field);
    const unchanged = control instanceof HTMLInputElement && value === control.defaultValue;
    if (value && !unchanged) fragment.append(field, value);
  }
  try {
    history.replaceState(null, "", `#${fragment}`);
  } catch {
    // Safari allows 100 of these in 10 seconds, which one drag of a slider uses up.
    clearTimeout(rewrite);
    rewrite = window.setTimeout(writeFragment, 1000);
  }
}

/** @param {string} name @param {File[]} [files] */
function open(name, files) {
  show(name);
  writeFragment();
  send(current, CHANGE, files);
}

/** @type {Record<string, () => unknown>} What only the browser can do. */
const COMMANDS = {
  "copy-link": () => copy(location.href, "Link copied. It holds what you entered."),
  "offline-copy": async () => download(await offlineCopy(), "judge-calibrator.html"),
  "go-to-invalid": () => all(current.form, "[aria-invalid]")[0]?.focus(),
  print: () => print(),
  retry: () => send(current, CHANGE),
  cancel,
};

app.addEventListener("click", ({ target, detail: clicks }) => {
  const pressed = /** @type {Element} */ (target).closest("button");
  if (!pressed) return;
  const { action, command, show: name } = pressed.dataset;
  if (clicks > 1 && ONCE.includes(action ?? "")) return;
  if (action) send(current, { action, name: pressed.textContent ?? "", value: pressed.value });
  if (command) COMMANDS[command]();
  if (name) open(name);
});

for (const view of views) {
  view.form.addEventListener("submit", (event) => event.preventDefault());
  view.form.addEventListener("filled", writeFragment);
  view.form.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.files) {
      send(view, CHANGE, [...target.files]);
      target.value = "";
      return;
    }
    const control = /** @type {Element} */ (target);
    const name = control.getAttribute("name") ?? "";
    const entered = entries(view.form).filter(([field]) => field === name);
    view.edits.set(name, entered);
    touch(control);
    send(view, CHANGE);
    writeFragment();
  });
}

/** @param {View} view */
const takesFiles = (view) => "drop" in view.root.dataset;
/** @param {EventTarget | null} target */
const isTyping = (target) =>
  target instanceof Element && target.matches("input:not([type]), textarea");

app.addEventListener("hand-over", (event) => {
  const { to, files, events } = /** @type {CustomEvent} */ (event).detail;
  views.find((view) => view.name === to)?.files.clear();
  open(to, files);
  for (const next of events) send(current, next);
});

document.addEventListener("paste", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const value = event.clipboardData?.getData("text/plain") ?? "";
  const isGrid = /[\t\n]/.test(value.trim());
  if (isGrid && target.matches("[data-paste]")) {
    event.preventDefault();
    send(current, { action: "paste", name: target.getAttribute("name") ?? "", value });
  } else if (takesFiles(current) && !isTyping(target)) {
    const files = isGrid ? [new File([value], "pasted")] : [...(event.clipboardData?.files ?? [])];
    if (files.length) send(current, CHANGE, files);
  }
});

// Left to itself, the browser would leave the page to show a dropped file.
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  open([current, ...views].find(takesFiles)?.name ?? "", files);
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  // A held Enter would press each button that the focus is handed to.
  if (event.repeat && event.key === "Enter" && target.matches("button")) event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (isTyping(target) || target.matches("select")) {
    if (target.ariaKeyShortcuts && ["Enter", "Escape"].includes(event.key)) target.blur();
    return;
  }
  const control = all(current.root, "[aria-keyshortcuts]").find(
    (one) => one.ariaKeyShortcuts === event.key.toLowerCase() && one.offsetParent,
  );
  if (!control) return;
  event.preventDefault();
  if (isTyping(control)) control.focus();
  else control.click();
});

addEventListener("hashchange", () => {
  const before = current;
  readFragment();
  const results = one(current.root, ".results");
  if (current !== before) results.focus({ preventScroll: true });
  // On a phone the answer stands below the form, out of sight of the link that was pressed.
  if (location.hash && results.getBoundingClientRect().top > innerHeight) results.scrollIntoView();
});

start();
readFragment();
