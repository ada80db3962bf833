// Shortcuts, and the guard that keeps a press from judging what nobody has seen.
//
// The controls within a `data-subject` judge what it names, which is read in the `data-fixed`
// beside it. A press waits for the replies to earlier ones, and so meets the control that was meant.
// It is refused if the subject has changed meanwhile, or has only just appeared.
import { complete, offerCompletions } from "./completion.js";
import { all, isTyping, type } from "./dom.js";
import { unfold } from "./folds.js";
import { CHANGE, isIdle, LABEL, PAUSE_MS, presses, replies, send } from "./session.js";
import { current } from "./workspace.js";

/** @typedef {{time: number, subject?: string, key?: string, code?: string,
 *   button?: HTMLButtonElement}} Press */

/** Presses closer than this are a bounce or a held key. */
const BOUNCE_MS = 250;
const END_OF_TYPING_MS = 1000;
/** No word starts with more shortcuts than "puff" does. */
const LONGEST_START = 4;
/** After this long with a new subject, a note is about that, and not about the last judgement. */
const READING_MS = 6000;
/** These change nothing, so each of several quick clicks counts. */
const MOVES = ".moves [data-action=bench-go]";
const SCROLLING = [" ", "ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

/** @type {{subject?: string, readableAt: number, isKnown?: boolean, isRead?: boolean}} */
let seen = { readableAt: 0 };
/** The judgements given in quick succession, which may yet turn out to have been a word. */
const burst = { values: /** @type {string[]} */ ([]), time: 0 };
/** After a letter that is no shortcut. One is a slip of the finger, and a second makes a word. */
let typing = { until: 0, isWord: false, start: /** @type {string[]} */ ([]) };
/** The subject of the last judgement. Going back to it needs no time to read. @type {unknown} */
let judged;
let refresh = 0;
/** @type {Element | undefined} */
let active;
let tookClick = false;
/** @type {(string | null)[]} Those of the last screen that had a subject. */
let shortcuts = [];
/** The name of the box being written in. Letters go to it until it is left on purpose. */
let writing = "";
let awaitsBox = false;

/** @param {string} selector */
const find = (selector) => all(current.root, selector).find((part) => part.offsetParent);
const subject = () => find("[data-subject]")?.dataset.subject;
const box = () =>
  [...current.root.querySelectorAll("textarea")].find((one) => one.name === writing);
/** @param {string} key */
const isCharacter = (key) => [...key].length === 1;
/** @param {string} key */
const isLetter = (key) => /^[\p{L}\p{M}]$/u.test(key);

function backToReading() {
  writing = "";
  find("[data-fixed]")?.focus({ preventScroll: true });
}

function openNote() {
  const note = box();
  if (!note || note === document.activeElement) return;
  note.focus();
  note.setSelectionRange(note.value.length, note.value.length);
}

function endNote() {
  backToReading();
  send(current, { action: "bench-noted" });
}

function beginReading() {
  if (!seen.isRead && shortcut("n")?.dataset.writes) send(current, { action: "bench-reading" });
  seen.isRead = true;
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

/** A key that types no Latin letter stands for what an American keyboard has in its place.
 * @param {Press} press */
function meaning({ key = "", code = "" }) {
  if (/^[a-z0-9]$/i.test(key) || shortcut(key)) return key.toLowerCase();
  const place = /^(?:(?=\p{L}|\p{M})\P{Script=Latin}Key(.)|.Digit(\d))$/u.exec(key + code);
  return (place?.[1] ?? place?.[2] ?? key).toLowerCase();
}

/** The time to read starts when a subject is painted. */
function noticeSubject() {
  // For the stylesheet: :has() would search a long item after every change.
  current.root.toggleAttribute("data-full", all(current.root, "[data-subject]").length > 0);
  const panel = find("[data-subject]");
  if (panel) shortcuts = all(current.root, "[aria-keyshortcuts]").map((c) => c.ariaKeyShortcuts);
  if (panel?.dataset.subject === seen.subject) return;
  if (!panel) judged = undefined;
  const isKnown = panel?.dataset.subject === judged;
  const now = { subject: panel?.dataset.subject, readableAt: Number.POSITIVE_INFINITY, isKnown };
  seen = now;
  if (!panel) return;
  if (!box()) backToReading();
  setTimeout(() => seen === now && beginReading(), READING_MS);
  if (isKnown) return;
  panel.dataset.fresh = "";
  requestAnimationFrame(() => {
    now.readableAt = performance.now() + PAUSE_MS;
    setTimeout(() => seen === now && panel.removeAttribute("data-fresh"), PAUSE_MS + 5);
  });
}

/** @param {Press} press @param {HTMLElement} control @returns {boolean} Whether it may act. */
function admit({ time, subject: meant, key = "" }, control) {
  if (control.dataset.action !== LABEL) {
    burst.values = [];
    return true;
  }
  const isSeen = seen.isKnown || (meant === seen.subject && time >= seen.readableAt);
  if (time - burst.time > PAUSE_MS || !isLetter(key)) burst.values = [];
  burst.time = time;
  if (isSeen) {
    judged = seen.subject;
    if (isLetter(key)) burst.values.push(control.getAttribute("value") ?? "");
    return true;
  }
  seen.readableAt = Math.max(seen.readableAt, time + BOUNCE_MS);
  send(current, { action: "too-early" });
  return false;
}

/** @param {Press} press @returns {boolean} Whether it is a typing slip, or part of a word. */
function isStray(press) {
  const [{ time }, key] = [press, meaning(press)];
  const isForeign = isLetter(key) && !shortcuts.includes(key) && !shortcut(key);
  const isInBurst = time - burst.time <= PAUSE_MS && burst.values.length > 0;
  const tell = (/** @type {string[]} */ values) =>
    send(current, { action: "stray-typing", value: JSON.stringify(values) });
  if (time < typing.until && isCharacter(key)) {
    typing.isWord ||= isForeign || key === " ";
    if (typing.isWord && typing.start.length) tell(typing.start.splice(0));
    typing.until = Math.max(typing.until, time + (isForeign ? END_OF_TYPING_MS : PAUSE_MS));
    return true;
  }
  if (key === " " && isInBurst) burst.time = time;
  if (!(isForeign && (isInBurst || shortcut("n")))) return false;
  const start = isInBurst && burst.values.length <= LONGEST_START ? burst.values : [];
  [typing, burst.values] = [{ until: time + PAUSE_MS, isWord: false, start }, []];
  tell([]);
  return true;
}

/** @param {Press} press */
function take(press) {
  const control = press.button ?? (isStray(press) ? undefined : shortcut(meaning(press)));
  if (!control?.isConnected || control.matches(":disabled") || !admit(press, control)) return;
  const { action, writes } = control.dataset;
  const note = control instanceof HTMLTextAreaElement ? control.name : writes;
  if (action) send(current, { action, value: control.getAttribute("value") ?? "" });
  else if (!note) control.click();
  if (!note) return;
  [writing, awaitsBox] = [note, Boolean(action)];
  openNote();
}

/** On a scale up to 10, a 1 may be the start of that. @param {Press} press */
function mayBeTen(press) {
  return meaning(press) === "1" && shortcut("0")?.firstChild?.textContent === "10";
}

function proceed() {
  for (let press = presses[0]; press; press = presses[0]) {
    const [note, key, next] = [box(), press.key ?? "", presses[1]];
    if (!((note && key) || isIdle())) return;
    const isHeld = !note && mayBeTen(press);
    const wait = press.time + PAUSE_MS - (next?.time ?? performance.now());
    if (isHeld && wait > 0 && !next) return void setTimeout(proceed, wait);
    presses.shift();
    if (isHeld && wait > 0 && meaning(next) === "0") continue;
    if (!(note && key)) take(press);
    else if (key === "Enter" || key === "Escape") endNote();
    else if (key === "Tab") complete(note);
    else if (key === "Backspace") type(note, "", 1);
    else if (isCharacter(key)) type(note, key);
  }
}

/** @param {MouseEvent} event @param {HTMLButtonElement} button */
export function takesClick(event, button) {
  // The first click of two may have closed the screen.
  if (event.detail > 1 && tookClick && !(subject() && button.matches(MOVES))) return true;
  tookClick = Boolean((subject() && button.closest("[data-steady]")) || button.dataset.writes);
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
    endNote();
  } else if (key === "Tab") {
    if (!shiftKey && complete(note)) event.preventDefault();
    else writing = "";
  } else if (isCharacter(key) || key === "Backspace") note.focus();
}

document.addEventListener("keydown", (event) => {
  const [{ key, code, repeat }, target] = [event, /** @type {HTMLElement} */ (event.target)];
  // A held key would press each button that the focus is handed to.
  if (repeat && (key === "Enter" || key === " ") && target.matches("button")) {
    event.preventDefault();
  }
  // Safari ends a composition before the Enter that confirms it.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (event.ctrlKey || event.metaKey || event.altKey || isComposing || !key) return;
  const note = subject() && box();
  if (note) keyInNote(event, note);
  if (event.defaultPrevented || isTyping(document.activeElement) || target.matches("select"))
    return;
  const press = { time: event.timeStamp, subject: subject(), key, code };
  const isBehind = (awaitsBox && writing) || presses.some((one) => meaning(one) === "n");
  if (!(press.subject || isBehind)) {
    // A word's first letter may have been the judgement that closed the screen.
    const control = !(isStray(press) || repeat) && shortcut(meaning(press));
    if (control) control.click();
  } else if (key === "Escape" && !isBehind) {
    closeMenus();
  } else if (SCROLLING.includes(key) && !isBehind) {
    const isOwn =
      target.closest("[data-fixed]") || (key === " " && target.matches(":enabled, summary"));
    if (!isOwn) find("[data-fixed]")?.focus({ preventScroll: true });
    if (key === " ") presses.push(press);
    proceed();
  } else if (isBehind || isCharacter(key) || shortcut(key)) {
    event.preventDefault();
    if (!repeat) presses.push(press);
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

// Elsewhere, what is pasted is a file. Here it can only be meant for a note.
addEventListener(
  "paste",
  (event) => {
    if (!subject() || isTyping(event.target)) return;
    event.stopPropagation();
    event.preventDefault();
    const note = box();
    if (note) type(note, event.clipboardData?.getData("text/plain") ?? "");
  },
  true,
);

addEventListener(
  "scroll",
  ({ target }) => target instanceof Element && target.matches("[data-fixed]") && beginReading(),
  true,
);

// Another tab may have changed what this one shows, and a stale note would be written over it.
const catchUp = () => subject() && send(current, CHANGE);
addEventListener("focus", catchUp);
addEventListener("storage", ({ key }) => {
  if (key?.endsWith("/probe")) return;
  clearTimeout(refresh);
  refresh = window.setTimeout(catchUp, BOUNCE_MS);
});

replies.addEventListener("drawn", () => {
  noticeSubject();
  unfold(current.root);
  if (awaitsBox) openNote();
  offerCompletions(box());
  const before = active;
  active = find("[data-subject] [aria-current]");
  if (active !== before) active?.scrollIntoView({ block: "nearest" });
});
replies.addEventListener("idle", () => {
  awaitsBox = false;
  proceed();
});
