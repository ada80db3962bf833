// Wires the markup's data- attributes to the workspace and to Python.
import { all, displayed, download, isTyping, one, reveal, touch } from "./dom.js";
import { chooseFolder, dropped } from "./folders.js";
import { takesClick } from "./keys.js";
import { offlineCopy } from "./offline.js";
import { CHANGE, cancel, copy, send, showReadyMade, start } from "./session.js";
import { entries } from "./storage.js";
import { arrive, current, flush, keyOf, save, show, views, workspace, write } from "./workspace.js";

/** @typedef {import("./workspace.js").View} View @typedef {import("./dom.js").Control} Control */

/** After each of these, the same spot may hold the same button for something else. */
const ONCE = ["answer", "take-back", "remove", "erase-now"];
const app = one(document, "#app");
// Starting from the template also resets a page that the browser saved while it was in use.
app.replaceChildren(
  /** @type {HTMLTemplateElement} */ (one(document, "#pristine")).content.cloneNode(true),
);
app.toggleAttribute("data-has-draws", entries("label").size > 0);

for (const root of all(app, "[data-view]")) {
  views.push({ name: root.dataset.view ?? "", root, controls: all(root, "[name]"), fields: {} });
}

/** @returns {boolean} Whether a link brought values. */
function readAddress() {
  const link = location.hash;
  const brought = arrive();
  send(current, CHANGE);
  if (app.dataset.python !== "ready") showReadyMade(current, link);
  return brought;
}

/** @param {string} name @param {File[]} [files] */
function open(name, files) {
  if (name !== current.name) {
    flush();
    show(name);
    write("pushState");
  }
  send(current, CHANGE, files);
}

const revealResult = () => reveal(one(current.root, ".results"));

/** @type {Record<string, () => unknown>} What only the browser can do. */
const COMMANDS = {
  "copy-link": () => {
    flush();
    copy(location.href, "Link copied. It holds what you entered.");
  },
  "offline-copy": async () => download(await offlineCopy(), "judge-calibrator.html"),
  "go-to-invalid": () => all(current.root, "[aria-invalid]")[0]?.focus(),
  "go-to-result": revealResult,
  "choose-files": () => one(current.root, "[type=file]").click(),
  "choose-folder": () => chooseFolder((files) => files.length && send(current, CHANGE, files)),
  print: () => print(),
  retry: () => send(current, CHANGE),
  cancel,
};

app.addEventListener("submit", (event) => event.preventDefault());

app.addEventListener("click", (event) => {
  const { target, detail: clicks } = event;
  flush();
  const pressed = /** @type {Element} */ (target).closest("button");
  if (!pressed || takesClick(event, pressed)) return;
  const { action, command, show: name } = pressed.dataset;
  if (clicks > 1 && (ONCE.includes(action ?? "") || "once" in pressed.dataset)) return;
  if (action) send(current, { action, name: pressed.textContent ?? "", value: pressed.value });
  if (command) COMMANDS[command]();
  if (name) open(name);
  if (name && !pressed.closest("header")) revealResult();
});

for (const view of views) {
  view.root.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.files) {
      send(view, CHANGE, [...target.files]);
      target.value = "";
      return;
    }
    const control = /** @type {Control} */ (target);
    const [key, values] = [keyOf(control), displayed(all(view.root, "[name]"), control.name)];
    if (key) workspace.typed[key] = values[0] ?? "";
    else workspace.edits[view.name] = { ...workspace.edits[view.name], [control.name]: values };
    touch(control);
    send(view, CHANGE);
    save();
  });
}

/** @param {View} view */
const takesFiles = (view) => "drop" in view.root.dataset;

document.addEventListener("paste", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const value = event.clipboardData?.getData("text/plain") ?? "";
  const isGrid = /[\t\n]/.test(value.trim());
  if (isGrid && target.matches("[data-paste]")) {
    event.preventDefault();
    send(current, { action: "paste", name: target.getAttribute("name") ?? "", value });
  } else if (takesFiles(current) && !isTyping(target)) {
    const isFile = isGrid || /^[a-z_]+ *=/.test(value.trim()); // A policy may be one line.
    const files = isFile ? [new File([value], "pasted")] : [...(event.clipboardData?.files ?? [])];
    if (files.length) send(current, CHANGE, files);
  }
});

// Left to itself, the browser would leave the page to show a dropped file.
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  const files = await dropped(event.dataTransfer);
  if (files.length) open([current, ...views].find(takesFiles)?.name ?? "", files);
});

addEventListener("popstate", () => {
  const [before, isNew] = [current, !history.state];
  const brought = readAddress();
  if (current !== before) one(current.root, ".results").focus({ preventScroll: true });
  // Later, as the browser has yet to look for the fragment. Back and Forward restore the scroll.
  if (isNew && (brought || current !== before)) setTimeout(revealResult);
});
addEventListener("pagehide", flush);

start();
for (const view of views) if (workspace.edits[view.name]) send(view, CHANGE);
readAddress();
