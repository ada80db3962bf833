// Completes the #word at the caret from the buttons of a `data-completions`.
import { all, type } from "./dom.js";

/** @param {HTMLTextAreaElement} [box] @returns {string | undefined} */
function begun(box) {
  return box?.value.slice(0, box.selectionStart).match(/(?<![\p{L}\p{N}#])#[\p{L}\p{N}_-]*$/u)?.[0];
}

/** Shows the words that fit, and no others. @param {HTMLTextAreaElement} [box] */
export function offerCompletions(box) {
  const start = begun(box)?.toLowerCase();
  return all(document, "[data-completions] button").filter((word) =>
    word.classList.toggle("fits", Boolean(start && word.textContent?.startsWith(start))),
  );
}

/** @param {HTMLTextAreaElement} box @param {HTMLElement} [word] @returns {boolean} If there was one. */
export function complete(box, word = offerCompletions(box)[0]) {
  const start = begun(box);
  if (start && word) type(box, `${word.textContent} `, start.length);
  return Boolean(start && word);
}
