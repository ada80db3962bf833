// The script of a rater's page. It is inlined as it stands, so it imports nothing.

/** @typedef {{ name: string, html: string, asked: number[] }} Item */
/** @typedef {{ at: number, criterion: number }} Place */

const STORE = "judge-calibrator-rater/";
const [LABEL, NOTE] = [0, 1];
/** Nobody has read an item that appeared this recently, so a label for it is a slip. */
const UNSEEN_MS = 500;
/** Presses closer than this are a bounce, and a word being typed ends after the second. */
const [BOUNCE_MS, END_OF_TYPING_MS] = [250, 1000];
/** No word starts with more shortcuts than "puff" does. */
const LONGEST_START = 4;
/** After this long with a new item, a note is about that, and not about the last label. */
const READING_MS = 6000;
const TOO_EARLY = "That came before you could read this item, so it was not counted.";
const TYPING = "That looked like typing, so it labelled nothing. Press N first to write a note.";
const NO_KEY = "That is no shortcut, so keys straight after it were not counted. N starts a note.";
const N_LEFT_OUT = "N started this note. If it was your first letter, put it back.";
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
let isUnfolded = false;
/** Whether a label leads on to the next unsure item, and not the next without a label. */
let isReviewing = false;
/** @type {(Place & { was: string })[]} */
let undoable = [];
/** What was just labelled or noted, until the rater moves or reads on. @type {Place | undefined} */
let given;
/** Where to go on after a note on an earlier label. @type {Place | undefined} */
let resume;
/** The last key, and how many labels in quick succession may yet turn out to have been a word. */
let burst = { key: "", time: 0, labels: 0 };
/** After a letter that is no shortcut. One is a slip of the finger, and a second makes a word. */
let typing = { until: 0, labels: 0, isWord: false };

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

/** Those who have labelled in this browser, on any page: one person keeps one name. @returns {string[]} */
function knownRaters() {
  const keys = [...unkept.keys()];
  try {
    keys.push(...Object.keys(localStorage));
  } catch {} // The notice says so.
  const ours = keys.filter((key) => key.startsWith(`${STORE}[`));
  return [...new Set(ours.map((key) => JSON.parse(key.slice(STORE.length))[0]))].sort();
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
  // Going back to the item just labelled needs no time to read.
  readableAt = performance.now() + (at === undoable.at(-1)?.at ? 0 : UNSEEN_MS);
  given = resume = undefined;
  setTimeout(drawLatest, READING_MS + UNSEEN_MS);
  // The name is kept with this tab, so another tab can be another person's.
  history.replaceState({ rater, at }, "");
  const item = items[at];
  show(item ? "workbench" : "ending");
  one(item ? ".criteria" : "#summary").after(one("#latest"));
  if (item) {
    article.innerHTML = item.html;
    one("#unfold").hidden = !one("details:not(.source)", article);
    // A prompt that repeats need not be read again with each item.
    if (isUnfolded) setFolds("details:not(.source, .prompt)");
    article.scrollTop = 0;
    turnTo(item.asked.find((asked) => needsLabel(item, asked)) ?? item.asked[0]);
  } else draw();
  (item ? article : one("#summary")).focus();
}

/** @param {Place} place */
function visit(place) {
  if (place.at !== at) go(place.at);
  if (items[at]) turnTo(place.criterion);
}

/** @param {string} selector */
function setFolds(selector) {
  for (const fold of article.querySelectorAll(selector)) fold.toggleAttribute("open", isUnfolded);
}

function unfold() {
  isUnfolded = !isUnfolded;
  one("#unfold").ariaPressed = String(isUnfolded);
  setFolds("details:not(.source)");
}

/** Shows the last label with its note, and N beside the one place that would get a note. */
function drawLatest() {
  const isReadOn = article.scrollTop > 0 || performance.now() > readableAt + READING_MS - UNSEEN_MS;
  if (items[at] && given?.at !== at && isReadOn) given = undefined;
  const last = given ?? undoable.at(-1);
  one("#last").hidden = !last;
  one("#why kbd").hidden = !given;
  questions.forEach((question, asked) => {
    const hasKey = !given && asked === criterion;
    one("input", question).placeholder = `Note, with #tags${hasKey ? " (N)" : ""}`;
  });
  if (!last) return;
  const [word, note] = [LABEL, NOTE].map((kind) => said(items[last.at], last.criterion, kind));
  const name =
    questions.length > 1 ? `, ${one("legend", questions[last.criterion]).textContent}` : "";
  one("#last span").textContent = `Item ${last.at + 1}${name}:`;
  one("#last b").textContent = word;
  one("#last i").textContent = note && `“${note}”`;
}

function draw() {
  one("#slip").textContent = "";
  drawLatest();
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
  given = resume = undefined;
  draw();
  questions[asked].scrollIntoView({ block: "nearest" });
}

/** @param {number} asked @param {string} word @returns {boolean} Whether it was counted. */
function label(asked, word) {
  const time = performance.now();
  if (time < readableAt) {
    readableAt = Math.max(readableAt, time + BOUNCE_MS);
    one("#slip").textContent = TOO_EARLY;
    return false;
  }
  const item = items[at];
  const [was, wasOpen] = [said(item, asked, LABEL), isOpen(item)];
  undoable.push({ at, criterion: asked, was });
  say(item, asked, LABEL, word);
  article.focus({ preventScroll: true });
  const next =
    item.asked.find((other) => other > asked && needsLabel(item, other)) ??
    item.asked.find((other) => !said(item, other, LABEL));
  if (next !== undefined) turnTo(next);
  else if (isReviewing) go(following(at, isUnsure));
  else if (!wasOpen) turnTo(item.asked.find((other) => other > asked) ?? asked);
  else goToOpen();
  given = undoable.at(-1);
  drawLatest();
  return true;
}

const goToOpen = () => go(following(following(at, isOpen) < items.length ? at : -1, isOpen));

function undo() {
  const last = undoable.at(-1);
  if (!last) return;
  say(items[last.at], last.criterion, LABEL, last.was);
  visit(last);
  undoable.pop();
  draw();
}

/** On an earlier label it is a detour, or the next key would change that label.
 * @param {Place | undefined} place */
function openNote(place) {
  if (place && (place.at !== at || place.criterion !== criterion)) {
    const here = resume ?? { at, criterion };
    visit(place);
    resume = here;
  }
  if (items[at]) one("input", questions[criterion]).focus();
}

function endNote() {
  const [noted, warning] = [{ at, criterion }, one("#slip").textContent];
  article.focus({ preventScroll: true });
  if (resume) {
    visit(resume);
    given = noted;
  }
  draw();
  if (warning === N_LEFT_OUT) one("#slip").textContent = warning;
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
  const who = rater.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  // A page with the rest of a batch must not give a file that is saved over the first.
  const name = `${["labels", items[0].name.split("-")[0], items.length, "items", ...who].join("-")}.csv`;
  const link = { href: URL.createObjectURL(sheet), download: name };
  Object.assign(document.createElement("a"), link).click();
  isDownloaded = true;
  one("#saved").textContent = `Look for ${name} among your downloads.`;
}

function erase() {
  if (
    !confirm(`Erase the labels and notes of ${rater} on these items? Any not downloaded are lost.`)
  )
    return;
  for (const item of items) {
    for (const asked of item.asked) for (const kind of [LABEL, NOTE]) say(item, asked, kind, "");
  }
  welcome();
}

/** @param {number} step */
function turnBy(step) {
  const { asked } = items[at];
  const [beside, neighbour] = [asked[asked.indexOf(criterion) + step], items[at + step]];
  if (beside !== undefined) turnTo(beside);
  else if (neighbour)
    visit({ at: at + step, criterion: neighbour.asked.at(step < 0 ? -1 : 0) ?? 0 });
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
  why: () => openNote(given ?? undoable.at(-1)),
  unfold,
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
  N() {
    drawLatest();
    openNote(given);
  },
  X: unfold,
  J: () => turnBy(1),
  K: () => turnBy(-1),
};

for (const [id, act] of Object.entries(BUTTONS)) one(`#${id}`).onclick = act;
/** @param {Event} event @param {string} selector */
const isOn = (event, selector) => /** @type {Element} */ (event.target).closest(selector);
// A click leaves the focus where it is, so that Space scrolls and presses no button again.
addEventListener(
  "mousedown",
  (event) => isOn(event, ".side button, #unfold") && event.preventDefault(),
);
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
  box.onfocus = () => {
    if (said(items[at], asked, LABEL)) openNote({ at, criterion: asked });
    else if (criterion !== asked) turnTo(asked);
  };
  box.oninput = () => {
    say(items[at], asked, NOTE, box.value);
    // At this pace, "not good" may have been typed with no thought of the shortcut.
    if (burst.key === "N" && performance.now() - burst.time < BOUNCE_MS) {
      one("#slip").textContent = N_LEFT_OUT;
    }
    drawLatest();
    offerTags(asked);
  };
  box.onkeydown = (event) => {
    if (event.isComposing) return;
    const offer = one(".tags button", question);
    if (event.key === "Tab" && !event.shiftKey && offer) offer.click();
    else if (["Enter", "Escape"].includes(event.key)) endNote();
    else return;
    event.preventDefault();
  };
});

/** @param {number} asked @param {string} key */
const choiceOf = (asked, key) =>
  choicesOf(asked).find((one) => one.getAttribute("aria-keyshortcuts") === key);

/** A key that types no Latin letter stands for what an American keyboard has in its place.
 * @param {KeyboardEvent} event */
function meaning({ key, code }) {
  const place = /^(?:(?=\p{L}|\p{M})\P{Script=Latin}Key(.)|[^?\d]Digit(\d))$/u.exec(key + code);
  return (place?.[1] ?? place?.[2] ?? key).toUpperCase();
}

/** @param {string} key */
const isLetter = (key) => /^[\p{L}\p{M}]$/u.test(key);

/** @param {string} key @param {number} time @param {number} labels Those just before it.
 * @returns {boolean} Whether it is a typing slip, or part of a word. */
function isStray(key, time, labels) {
  const isForeign = isLetter(key) && !KEYS[key] && !choiceOf(criterion, key);
  if (time < typing.until && key.length === 1) {
    typing.isWord ||= isForeign || key === " ";
    for (; typing.isWord && typing.labels; typing.labels--) undo();
    typing.until = Math.max(typing.until, time + (isForeign ? END_OF_TYPING_MS : UNSEEN_MS));
  } else if (isForeign) {
    typing = {
      until: time + UNSEEN_MS,
      labels: labels > LONGEST_START ? 0 : labels,
      isWord: false,
    };
  } else return false;
  one("#slip").textContent = typing.isWord ? TYPING : NO_KEY;
  return true;
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  if (!rater || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const [key, time, last] = [meaning(event), performance.now(), undoable.at(-1)];
  if (key === "SHIFT") return;
  const before = time - burst.time <= UNSEEN_MS ? burst : { key: "", labels: 0 };
  burst = { key, time, labels: 0 };
  if (!event.repeat && isStray(key, time, before.labels)) return event.preventDefault();
  const isTen = key === "0" && before.key === "1" && before.labels;
  if (isTen && last && choiceOf(last.criterion, key)?.value === "10") undo();
  const choice = items[at] && choiceOf(criterion, key);
  const act = items[at] || ["ARROWLEFT", "Z", "N"].includes(key) ? KEYS[key] : undefined;
  if (choice || act) event.preventDefault();
  if (event.repeat) return;
  if (act) return act();
  const counted = choice && label(criterion, choice.value) ? 1 : 0;
  burst.labels = counted + (/\d/.test(before.key + key) ? 0 : before.labels);
});
article.onscroll = drawLatest;
addEventListener("storage", () => rater && draw());
addEventListener("beforeunload", (event) => {
  if (!isDownloaded && [...unkept.values()].some(Boolean)) event.preventDefault();
});

for (const text of ["1", ""]) keep(`${STORE}probe`, text);
if (history.state?.rater) begin(history.state.rater, history.state.at);
else welcome();
