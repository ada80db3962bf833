// The script of a rater's page. It is inlined as it stands, so it imports nothing.

/** @typedef {{ name: string, html: string, asked: number[] }} Item */

const STORE = "judge-calibrator-rater/";
const [LABEL, NOTE] = [0, 1];
/** Nobody has read an item that appeared this recently, so a label for it is a slip. */
const UNSEEN_MS = 500;
/** Presses closer than this are a bounce, and a word being typed ends after the second. */
const [BOUNCE_MS, END_OF_TYPING_MS] = [250, 1000];
const TOO_EARLY = "That came before you could read this item, so it was not counted.";
const TYPING = "That looked like typing, so it labelled nothing. Press N first to write a note.";
const TAG = /(?<![\p{L}\p{N}_#/&])#[\p{L}\p{N}_-]*/gu;

/** @param {string} selector @param {ParentNode} within */
const one = (selector, within = document) =>
  /** @type {HTMLInputElement} */ (within.querySelector(selector));

/** @type {{ columns: string[][], items: Item[] }} */
const { columns, items } = JSON.parse(one("#data").textContent ?? "");
const questions = [...document.querySelectorAll("fieldset")];
const article = one("article");

let rater = "";
/** The item on screen. One past the last is the ending. */
let at = 0;
let criterion = 0;
let readableAt = 0;
let typingUntil = 0;
/** Whether a label leads on to the next unsure item, and not the next without a label. */
let isReviewing = false;
/** @type {{ at: number, criterion: number, was: string, time: number }[]} */
let undoable = [];

// Each label and note has its own key, so no tab or rater ever writes over another's.

/** What the browser would not keep. @type {Map<string, string>} */
const unkept = new Map();
let isDownloaded = true;

/** @param {Item} item @param {number} asked @param {number} kind */
const keyOf = (item, asked, kind) =>
  STORE + JSON.stringify([rater, item.name, columns[asked][kind]]);

/** @param {Item} item @param {number} asked @param {number} kind */
function said(item, asked, kind) {
  const key = keyOf(item, asked, kind);
  try {
    return unkept.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} key @param {string} text "" erases. */
function keep(key, text) {
  try {
    if (text) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
    unkept.delete(key);
  } catch {
    unkept.set(key, text);
    one("#unkept").hidden = false;
    one("#unkept").textContent =
      "This browser cannot keep your labels. Download them before you close or reload this page.";
  }
}

/** @param {Item} item @param {number} asked @param {number} kind @param {string} text */
function say(item, asked, kind, text) {
  keep(keyOf(item, asked, kind), text);
  isDownloaded = false;
  one("#saved").textContent = "";
}

/** Those who have labelled any of these items in this browser. @returns {string[]} */
function knownRaters() {
  const names = new Set(items.map((item) => item.name));
  const keys = [...unkept.keys()];
  try {
    keys.push(...Object.keys(localStorage));
  } catch {} // The notice says so.
  const ours = keys.filter((key) => key.startsWith(`${STORE}[`));
  const fields = ours.map((key) => JSON.parse(key.slice(STORE.length)));
  return [...new Set(fields.filter(([, item]) => names.has(item)).map(([who]) => who))].sort();
}

/** @param {Item} item */
const isOpen = (item) => item.asked.some((asked) => !said(item, asked, LABEL));
/** @param {Item} item */
const isUnsure = (item) => item.asked.some((asked) => said(item, asked, LABEL) === "unsure");
/** @param {Item} item @param {number} asked */
const needsLabel = (item, asked) =>
  ["", isReviewing ? "unsure" : ""].includes(said(item, asked, LABEL));

/** @param {string} screen */
function show(screen) {
  for (const id of ["welcome", "workbench", "ending"]) one(`#${id}`).hidden = id !== screen;
}

/** @param {string} text @param {() => void} onclick */
const button = (text, onclick) =>
  Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick });

function welcome() {
  rater = "";
  history.replaceState(null, "");
  const known = knownRaters().map((name) => button(`Carry on as ${name}`, () => begin(name)));
  one("#known").replaceChildren(...known);
  show("welcome");
  one("#name").value = "";
  one("#name").focus();
}

/** @param {string} name @param {number} [place] */
function begin(name, place) {
  rater = knownRaters().find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
  undoable = [];
  isReviewing = false;
  one("#saved").textContent = "";
  go(place ?? following(-1, isOpen));
}

/** @param {number} place @param {(item: Item) => boolean} isWanted */
function following(place, isWanted) {
  const found = items.findIndex((item, index) => index > place && isWanted(item));
  return found < 0 ? items.length : found;
}

/** @param {number} place */
function go(place) {
  at = Math.max(0, Math.min(place, items.length));
  readableAt = performance.now() + UNSEEN_MS;
  // The name is kept with this tab, so another tab can be another person's.
  history.replaceState({ rater, at }, "");
  const item = items[at];
  show(item ? "workbench" : "ending");
  if (item) {
    article.innerHTML = item.html;
    article.scrollTop = 0;
    turnTo(item.asked.find((asked) => needsLabel(item, asked)) ?? item.asked[0]);
  } else draw();
  (item ? article : one("#summary")).focus();
}

function draw() {
  const [item, done] = [items[at], items.filter((item) => !isOpen(item)).length];
  if (!item) {
    const unsure = items.filter(isUnsure).length;
    const labelled = `${rater}, you have labelled ${done} of ${items.length}`;
    one("#summary").textContent = `${labelled}${unsure ? ` (${unsure} unsure)` : ""}.`;
    one("#unsure").hidden = !unsure;
    one("#unfinished").hidden = done === items.length;
    return;
  }
  const place = `Item ${at + 1} of ${items.length}`;
  if (one("#place").textContent !== place) one("#place").textContent = place;
  one("#count").textContent = `${done} labelled by ${rater}`;
  Object.assign(one("progress"), { max: items.length, value: done });
  one("#slip").textContent = "";
  one("#back").disabled = !at;
  one("#undo").disabled = !undoable.length;
  questions.forEach((question, asked) => {
    question.hidden = !item.asked.includes(asked);
    question.ariaCurrent = String(asked === criterion);
    for (const choice of choicesOf(asked)) {
      choice.ariaPressed = String(choice.value === said(item, asked, LABEL));
    }
    const [box, note] = [one("input", question), said(item, asked, NOTE)];
    if (box.value !== note) box.value = note;
    one(".tags", question).replaceChildren();
  });
}

/** @param {number} asked */
const choicesOf = (asked) => [...one(".choices", questions[asked]).querySelectorAll("button")];

/** @param {number} asked */
function turnTo(asked) {
  criterion = asked;
  draw();
  questions[asked].scrollIntoView({ block: "nearest" });
}

/** @param {number} asked @param {string} word */
function label(asked, word) {
  const time = performance.now();
  if (time < readableAt) {
    readableAt = Math.max(readableAt, time + BOUNCE_MS);
    one("#slip").textContent = TOO_EARLY;
    return;
  }
  const item = items[at];
  const [was, wasOpen] = [said(item, asked, LABEL), isOpen(item)];
  undoable.push({ at, criterion: asked, was, time });
  say(item, asked, LABEL, word);
  article.focus({ preventScroll: true });
  const next =
    item.asked.find((other) => other > asked && needsLabel(item, other)) ??
    item.asked.find((other) => !said(item, other, LABEL));
  if (next !== undefined) turnTo(next);
  else if (isReviewing) go(following(at, isUnsure));
  else if (!wasOpen) turnTo(item.asked.find((other) => other > asked) ?? asked);
  else goToOpen();
}

const goToOpen = () => go(following(following(at, isOpen) < items.length ? at : -1, isOpen));

function undo() {
  const last = undoable.pop();
  if (!last) return;
  say(items[last.at], last.criterion, LABEL, last.was);
  if (last.at !== at) go(last.at);
  turnTo(last.criterion);
}

/** A letter that is no key shows that those just before it began a word, and were no labels. */
function strayLetter() {
  let time = performance.now();
  typingUntil = time + END_OF_TYPING_MS;
  for (let last = undoable.at(-1); last && time - last.time < UNSEEN_MS; last = undoable.at(-1)) {
    time = last.time;
    undo();
  }
  one("#slip").textContent = TYPING;
}

function openNote() {
  const last = undoable.at(-1);
  // Straight after a label that moved on, it is for the item that has gone.
  if (last && last.at !== at && performance.now() - last.time < UNSEEN_MS) {
    go(last.at);
    turnTo(last.criterion);
  }
  one("input", questions[criterion]).focus();
}

/** Offers the earlier tags that continue the one being typed. @param {number} asked */
function offerTags(asked) {
  const box = one("input", questions[asked]);
  const before = box.value.slice(0, box.selectionStart ?? 0);
  const last = [...before.matchAll(TAG)].at(-1);
  const typed = last && last.index + last[0].length === before.length ? last[0] : "";
  const notes = typed ? items.flatMap((item) => item.asked.map((n) => said(item, n, NOTE))) : [];
  const tags = [...new Set(notes.join(" ").toLowerCase().match(TAG))];
  const fitting = tags.filter((tag) => tag.startsWith(typed.toLowerCase()) && tag[typed.length]);
  const offers = fitting.slice(0, 6).map((tag) =>
    button(tag, () => {
      box.setRangeText(`${tag} `, before.length - typed.length, before.length, "end");
      box.focus();
      box.dispatchEvent(new Event("input"));
    }),
  );
  one(".tags", questions[asked]).replaceChildren(...offers);
  offers[0]?.scrollIntoView({ block: "nearest" });
}

/** As render/spreadsheet.py writes a cell, so that none is run as a formula. @param {string} text */
function cell(text) {
  const isFormula = /^\s*[=+\-@＝＋－＠]/.test(text) && !/^[-+]?\d+(\.\d+)?$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function download() {
  const rows = items.map((item) => [
    item.name,
    ...columns.flatMap((_, asked) => [said(item, asked, LABEL), said(item, asked, NOTE)]),
    rater,
  ]);
  const lines = [["item", ...columns.flat(), "rater"], ...rows].map((row) => row.map(cell).join());
  const sheet = new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" });
  const who = rater.replace(/[^\p{L}\p{N}]+/gu, "-");
  const name = `labels-${items[0].name.split("-")[0]}-${who}.csv`;
  const link = { href: URL.createObjectURL(sheet), download: name };
  Object.assign(document.createElement("a"), link).click();
  isDownloaded = true;
  one("#saved").textContent = `Look for ${name} among your downloads.`;
}

function erase() {
  if (!confirm(`Erase the labels and notes of ${rater}? Any not downloaded are lost.`)) return;
  for (const item of items) {
    for (const asked of item.asked) for (const kind of [LABEL, NOTE]) say(item, asked, kind, "");
  }
  welcome();
}

/** @param {number} step */
function turnBy(step) {
  const { asked } = items[at];
  turnTo(asked[(asked.indexOf(criterion) + step + asked.length) % asked.length]);
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  back: () => go(at - 1),
  next: () => go(at + 1),
  open: goToOpen,
  finish: () => go(items.length),
  resume() {
    isReviewing = false;
    go(Math.min(following(-1, isOpen), items.length - 1));
  },
  unsure() {
    isReviewing = true;
    go(following(-1, isUnsure));
  },
  leave: welcome,
  undo,
  download,
  erase,
};
/** @type {Record<string, () => void>} */
const KEYS = {
  ARROWLEFT: BUTTONS.back,
  ARROWRIGHT: BUTTONS.next,
  G: goToOpen,
  Z: undo,
  "?": () => one("#keys").toggleAttribute("open") && one("#keys").scrollIntoView(),
  N: openNote,
  J: () => turnBy(1),
  K: () => turnBy(-1),
};

for (const [id, act] of Object.entries(BUTTONS)) one(`#${id}`).onclick = act;
/** @param {Event} event @param {string} selector */
const isOn = (event, selector) => /** @type {Element} */ (event.target).closest(selector);
// A click leaves the focus where it is, so that Space scrolls and presses no button again.
addEventListener("mousedown", (event) => isOn(event, ".side button") && event.preventDefault());
// The first click of two may have brought something else under the pointer.
addEventListener(
  "click",
  (event) => event.detail > 1 && isOn(event, "button:not(#back, #next)") && event.stopPropagation(),
  true,
);

one("#welcome").onsubmit = (event) => {
  event.preventDefault();
  const name = one("#name").value.trim().replace(/\s+/g, " ");
  if (name) begin(name);
  else one("#name").focus();
};

questions.forEach((question, asked) => {
  for (const choice of choicesOf(asked)) {
    choice.onclick = () => label(asked, choice.value);
  }
  const box = one("input", question);
  box.onfocus = () => criterion === asked || turnTo(asked);
  box.oninput = () => {
    say(items[at], asked, NOTE, box.value);
    offerTags(asked);
  };
  box.onkeydown = (event) => {
    if (event.isComposing) return;
    const offer = one(".tags button", question);
    if (event.key === "Tab" && !event.shiftKey && offer) offer.click();
    else if (["Enter", "Escape"].includes(event.key)) article.focus();
    else return;
    event.preventDefault();
  };
});

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  if (!rater || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toUpperCase();
  if (performance.now() < typingUntil && key.length === 1) {
    typingUntil = performance.now() + END_OF_TYPING_MS;
    event.preventDefault();
    return;
  }
  if (!items[at] && !["ARROWLEFT", "Z"].includes(key)) return;
  const choice = choicesOf(criterion).find((one) => one.getAttribute("aria-keyshortcuts") === key);
  const act = choice ? () => label(criterion, choice.value) : KEYS[key];
  if (!act) return /^\p{L}$/u.test(key) && strayLetter();
  event.preventDefault();
  if (!event.repeat) act();
});
addEventListener("storage", () => rater && draw());
addEventListener("beforeunload", (event) => {
  if (!isDownloaded && [...unkept.values()].some(Boolean)) event.preventDefault();
});

for (const text of ["1", ""]) keep(`${STORE}probe`, text);
if (history.state?.rater) begin(history.state.rater, history.state.at);
else welcome();
