// Carries events to Python one at a time, and applies its replies. It knows no view by name.
import { all, download, entries, fill, one, patch } from "./dom.js";
import { crash, startPython } from "./runtime.js";
import { hideStatus, showStatus } from "./status.js";
import { keep, recall } from "./storage.js";

/**
 * @typedef {object} View
 * @property {string} name
 * @property {HTMLElement} root
 * @property {HTMLFormElement} form
 * @property {Map<string, File>} files
 * @property {unknown} state Python's own, kept here so that a new worker can carry on.
 * @property {Map<string, [string, string][]>} edits What was entered and has had no reply yet, by
 *   name. A reply that was already on its way may redraw those controls, and must not undo it.
 *
 * @typedef {{action: string, name?: string, value?: string}} ViewEvent
 * @typedef {{view: View, event: ViewEvent, added: File[]}} Job
 * @typedef {Record<string, string>} Effect
 * @typedef {{regions: Record<string, string>, fields: Record<string, string>, invalid: string[],
 *   effects: Effect[], state: unknown}} Reply
 */

/** Actions that carry someone's judgement, and are safe to repeat. */
export const LABELS = ["label", "final_label"];
const CHOICES = "[data-action=answer], [data-action=take-back]";
/** As long as most systems allow between the clicks of a double click. */
const PAUSE_MS = 500;

/** @type {Job[]} */
let queue = [];
/** @type {import("./runtime.js").Python | undefined} */
let python;
let busy = false;
let lastFileKey = 0;
const app = one(document, "#app");

export function start() {
  app.dataset.python = "loading";
  const started = startPython((fraction, label) => showStatus("starting", label, fraction));
  python = started;
  started.ready.then(
    () => {
      app.dataset.python = "ready";
      hideStatus();
    },
    (error) => {
      python = undefined;
      app.dataset.python = "failed";
      showStatus("stopped", error.message);
    },
  );
  return started;
}

export function cancel() {
  python?.stop();
}

/** @param {View} view @param {ViewEvent} event @param {File[]} [added] */
export function send(view, event, added = []) {
  delete view.root.dataset.readyMade;
  // The form is read when a job starts, so one waiting change stands for them all.
  const covered = event.action === "change" && !added.length && queue.some((j) => j.view === view);
  if (!covered) queue.push({ view, event, added });
  if (!busy) work();
}

/** Shows the reply that the build made for this link, if any. @param {View} view */
export function showReadyMade(view) {
  const replies = JSON.parse(view.root.querySelector("[data-ready]")?.textContent ?? "{}");
  if (!replies[location.hash]) return;
  apply(view, replies[location.hash]);
  view.root.dataset.readyMade = "";
}

async function work() {
  busy = true;
  app.setAttribute("aria-busy", "true");
  for (let job = queue[0]; job; job = queue[0]) {
    const { view } = job;
    const filesBefore = new Map(view.files);
    try {
      const running = python ?? start();
      await running.ready;
      queue.shift();
      await run(running, job);
      delete view.root.dataset.stale;
    } catch (error) {
      view.files = filesBefore;
      recover(/** @type {Error} */ (error), job);
      break;
    }
  }
  app.setAttribute("aria-busy", "false");
  busy = false;
}

/** What is left in the queue waits for the user's next step. @param {Error} error @param {Job} job */
function recover(error, job) {
  for (const { view } of [job, ...queue]) view.root.dataset.stale = "";
  if (error.name === "PythonError") {
    console.error(error);
    showStatus("stopped", "This input met a fault in the calculator. What you entered is intact.");
    return;
  }
  python?.stop();
  python = undefined;
  const cancelled = error.name === "AbortError";
  const isLabel = (/** @type {Job} */ { event }) => LABELS.includes(event.action);
  if (isLabel(job) && queue[0] !== job) queue.unshift(job);
  if (cancelled) queue = queue.filter(isLabel);
  const unsaved = queue.some(isLabel) ? " Your last label is not saved until you try again." : "";
  showStatus("stopped", (cancelled ? "Cancelled." : error.message) + unsaved);
}

/** @param {import("./runtime.js").Python} running @param {Job} job */
async function run(running, { view, event, added }) {
  for (const file of added) view.files.set(String(++lastFileKey), file);
  const sent = new Map(view.edits);
  const unedited = entries(view.form).filter(([name]) => !sent.has(name));
  const request = JSON.stringify({
    view: view.name,
    event,
    fields: [...unedited, ...[...sent.values()].flat()],
    files: Object.fromEntries([...view.files].map(([key, file]) => [`/files/${key}`, file.name])),
    state: view.state,
    ...("stores" in view.root.dataset ? recall(view.name) : {}),
  });
  showStatus("working", "Working");
  const progress = (/** @type {number} */ done) => showStatus("working", "Working", done);
  const response = await running.call(request, view.files, progress);
  // Once its heap has passed 2 GiB, Pyodide may read a string from the wrong place.
  if (!response.startsWith('{"regions":')) throw crash("MemoryError");
  /** @type {Reply} */
  const reply = JSON.parse(response);
  hideStatus();
  // An answer to an outdated form would undo what was entered since.
  const outdated = event.action === "change" && !added.length && queue[0]?.view === view;
  if (outdated && !reply.effects.length) return;
  for (const [name, entered] of sent) if (view.edits.get(name) === entered) view.edits.delete(name);
  const seen = new Set(all(view.root, CHOICES));
  apply(view, reply);
  if (event.action !== "change") pause(all(view.root, CHOICES).filter((one) => !seen.has(one)));
}

/** A press can put new choices under the pointer, where a second would take one unseen.
 * @param {HTMLElement[]} buttons */
function pause(buttons) {
  for (const button of buttons) {
    button.classList.add("new");
    setTimeout(() => button.classList.remove("new"), PAUSE_MS);
  }
}

/** @param {View} view @param {Reply} reply */
function apply(view, reply) {
  view.state = reply.state;
  for (const [name, html] of Object.entries(reply.regions)) {
    patch(one(view.root, `[data-region="${name}"]`), html);
  }
  const values = Object.entries(reply.fields).filter(([name]) => !view.edits.has(name));
  if (values.length) {
    fill(view.form, values);
    view.form.dispatchEvent(new Event("filled"));
  }
  for (const control of all(view.form, "[name]")) {
    const invalid = reply.invalid.includes(control.getAttribute("name") ?? "");
    control.ariaInvalid = invalid ? "true" : null;
    if (invalid) control.closest("details")?.setAttribute("open", "");
  }
  for (const effect of reply.effects) EFFECTS[effect.kind](view, effect);
}

/** @type {Record<string, (view: View, effect: Effect) => void>} */
const EFFECTS = {
  copy: (_, { text, done }) => copy(text, done),
  download: (_, { text, name }) => download(new Blob([text]), name),
  "add-file": (view, { text, name }) => send(view, { action: "change" }, [new File([text], name)]),
  store: (view, { text }) => {
    // Python warns when it next hears that nothing can be kept.
    if (!keep(view.name, text)) send(view, { action: "change" });
  },
  "hand-over": (view, { kind: _, to, events, ...texts }) => {
    const made = Object.entries(texts).map(([name, text]) => new File([text], name));
    const detail = { to, events: JSON.parse(events), files: [...view.files.values(), ...made] };
    app.dispatchEvent(new CustomEvent("hand-over", { detail }));
  },
  "drop-file": (view, { path }) => view.files.delete(path.replace("/files/", "")),
};

/** @param {string} text @param {string} done */
export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    showStatus("done", done);
  } catch {
    download(new Blob([text]), "judge-calibrator.txt");
    showStatus("done", "The browser would not copy, so the text was saved as a file.");
  }
}
