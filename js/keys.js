// Shortcuts, and the guard that keeps a press from judging what nobody has seen.
//
// The controls within a `data-subject` judge what it names, which is read in the `data-fixed`
// beside it. A press waits for the replies to earlier ones, and so meets the control that was meant.
// It is refused if the subject has changed meanwhile, or has only just appeared.
import { complete, offerCompletions } from "./completion.js";
import { all, isTyping, type } from "./dom.js";
import { CHANGE, isIdle, LABEL, PAUSE_MS, presses, replies, send } from "./session.js";
import { current } from "./workspace.js";

/** @typedef {{time: number, subject?: string, key?: string, button?: HTMLButtonElement}} Press */

/** Presses closer than this are a bounce or a held key. */
const BOUNCE_MS = 250;
const END_OF_TYPING_MS = 1000;
const SCROLLING = [" ", "ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

/** @type {{subject?: string, readableAt: number}} */
let seen = { readableAt: 0 };
/** The judgements given in quick succession, which may yet turn out to have been a word. */
let burst = { values: /** @type {string[]} */ ([]), time: 0 };
let typingUntil = 0;
let tookClick = false;
/** @type {(string | null)[]} Those of the last screen that had a subject. */
let shortcuts = [];
/** The name of the box being written in. Letters go to it until it is left on purpose. */
let writing = "";

/** @param {string} selector */
const find = (selector) => all(current.root, selector).find((part) => part.offsetParent);
const subject = () => find("[data-subject]")?.dataset.subject;
const box = () =>
  [...current.root.querySelectorAll("textarea")].find((one) => one.name === writing);
/** @param {string} key */
const isCharacter = (key) => [...key].length === 1;

function backToReading() {
  writing = "";
  find("[data-fixed]")?.focus({ preventScroll: true });
}

/** @param {Element} [clicked] */
function closeMenus(clicked) {
  for (const menu of all(current.root, "[data-steady] details[name]")) {
    if (!(clicked && menu.contains(clicked))) menu.removeAttribute("open");
  }
}

/** @param {string} key */
function shortcut(key) {
  return all(current.root, "[aria-keyshortcuts]").find(
    (one) => one.ariaKeyShortcuts === key.toLowerCase() && one.parentElement?.offsetParent,
  );
}

/** The time to read starts when a subject is painted. */
function noticeSubject() {
  // For the stylesheet: :has() would search a long item after every change.
  current.root.toggleAttribute("data-full", all(current.root, "[data-subject]").length > 0);
  const panel = find("[data-subject]");
  if (panel) shortcuts = all(current.root, "[aria-keyshortcuts]").map((c) => c.ariaKeyShortcuts);
  if (panel?.dataset.subject === seen.subject) return;
  const now = { subject: panel?.dataset.subject, readableAt: Number.POSITIVE_INFINITY };
  seen = now;
  if (!panel) return;
  backToReading();
  panel.dataset.fresh = "";
  requestAnimationFrame(() => {
    now.readableAt = performance.now() + PAUSE_MS;
    setTimeout(() => seen === now && panel.removeAttribute("data-fresh"), PAUSE_MS + 5);
  });
}

/** @param {Press} press @param {HTMLElement} control @returns {boolean} Whether it may act. */
function admit({ time, subject: meant }, control) {
  if (!(control.dataset.action === LABEL || isTyping(control))) {
    if (control.dataset.action) burst.values = [];
    return true;
  }
  const isSeen = meant === seen.subject && time >= seen.readableAt;
  if (time - burst.time > PAUSE_MS && isSeen) burst.values = [];
  // A note straight after a judgement that moved on was meant for the subject that has gone.
  if (isTyping(control)) {
    const isMeant = isSeen || !burst.values.length;
    burst.values = [];
    if (isMeant) return true;
    typingUntil = time + END_OF_TYPING_MS;
  } else if (isSeen) {
    burst = { values: [...burst.values, control.getAttribute("value") ?? ""], time };
    return true;
  }
  burst.time = time;
  seen.readableAt = Math.max(seen.readableAt, time + BOUNCE_MS);
  send(current, { action: "too-early" });
  return false;
}

/** @param {Press} press */
function take(press) {
  const { key = "", time, button } = press;
  if (!button && time < typingUntil && isCharacter(key)) {
    typingUntil = time + END_OF_TYPING_MS;
    return;
  }
  const control = button ?? shortcut(key);
  if (!control) {
    if (!/^\p{L}$/u.test(key) || shortcuts.includes(key.toLowerCase())) return;
    const values = time - burst.time > PAUSE_MS ? [] : burst.values;
    if (!(values.length || subject())) return;
    [burst.values, typingUntil] = [[], time + END_OF_TYPING_MS];
    send(current, { action: "stray-typing", value: JSON.stringify(values) });
  } else if (control.isConnected && !control.matches(":disabled") && admit(press, control)) {
    const { action } = control.dataset;
    if (action) send(current, { action, value: control.getAttribute("value") ?? "" });
    else if (control instanceof HTMLTextAreaElement) {
      control.focus();
      control.setSelectionRange(control.value.length, control.value.length);
    } else control.click();
  }
}

function proceed() {
  for (let press = presses[0]; press; press = presses[0]) {
    const [note, key] = [box(), press.key ?? ""];
    if (!((note && key) || isIdle())) return;
    presses.shift();
    if (!(note && key)) take(press);
    else if (key === "Enter" || key === "Escape") backToReading();
    else if (key === "Tab") complete(note);
    else if (key === "Backspace") type(note, "", 1);
    else if (isCharacter(key)) type(note, key);
  }
}

/** @param {MouseEvent} event @param {HTMLButtonElement} button */
export function takesClick(event, button) {
  // The first click of two may have closed the screen.
  if (event.detail > 1 && tookClick) return true;
  tookClick = Boolean(subject() && button.closest("[data-steady]"));
  if (!tookClick) return false;
  const note = box();
  if (note && button.closest("[data-completions]")) return complete(note, button);
  // The focus stays on a button only for someone who went there by keyboard.
  if (event.detail || note) backToReading();
  presses.push({ time: event.timeStamp, subject: subject(), button });
  proceed();
  return true;
}

/** @param {KeyboardEvent} event @param {HTMLTextAreaElement} note */
function keyInNote(event, note) {
  const { key, shiftKey } = event;
  if (key === "Escape" || (key === "Enter" && !shiftKey)) {
    event.preventDefault();
    backToReading();
  } else if (key === "Tab") {
    if (!shiftKey && complete(note)) event.preventDefault();
    else writing = "";
  } else if (isCharacter(key) || key === "Backspace") note.focus();
}

document.addEventListener("keydown", (event) => {
  const [{ key, repeat }, target] = [event, /** @type {HTMLElement} */ (event.target)];
  // A held key would press each button that the focus is handed to.
  if (repeat && (key === "Enter" || key === " ") && target.matches("button")) {
    event.preventDefault();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !key) return;
  const note = subject() && box();
  if (note) keyInNote(event, note);
  if (event.defaultPrevented || isTyping(document.activeElement) || target.matches("select"))
    return;
  const isBehind = presses.some((press) => press.key?.toLowerCase() === "n");
  if (!subject()) {
    const control = shortcut(key);
    if (control && !repeat) control.click();
    // A word's first letter may have been the judgement that closed the screen.
    if (!control) take({ time: event.timeStamp, key });
  } else if (key === "Escape" && !isBehind) {
    closeMenus();
  } else if (SCROLLING.includes(key) && !isBehind) {
    const isOwn =
      target.closest("[data-fixed]") || (key === " " && target.matches(":enabled, summary"));
    if (!isOwn) find("[data-fixed]")?.focus({ preventScroll: true });
  } else if (isBehind || isCharacter(key) || shortcut(key)) {
    event.preventDefault();
    if (!repeat) presses.push({ time: event.timeStamp, subject: subject(), key });
    proceed();
  }
});

// A click leaves the focus where it is, so that Space goes on scrolling.
document.addEventListener("mousedown", (event) => {
  const target = /** @type {Element} */ (event.target);
  closeMenus(target);
  if (subject() && target.closest("[data-steady] :is(button, summary)")) event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => {
  if (!(target instanceof HTMLTextAreaElement && target.closest("[data-subject]"))) return;
  writing = target.name;
  offerCompletions(target);
});
for (const kind of ["input", "selectionchange"]) {
  document.addEventListener(kind, () => offerCompletions(box()));
}

// Another tab may have changed what this one shows.
addEventListener("focus", () => subject() && send(current, CHANGE));

replies.addEventListener("drawn", () => {
  noticeSubject();
  offerCompletions(box());
  find("[data-subject] [aria-current]")?.scrollIntoView({ block: "nearest" });
});
replies.addEventListener("idle", proceed);
