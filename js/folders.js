// A folder's files, each named by its path from that folder. Python decides which hold data.
import { showStatus } from "./status.js";

/**
 * @typedef {FileSystemFileHandle | FileSystemDirectoryHandle | FileSystemFileEntry
 *   | FileSystemDirectoryEntry} Found
 */

/** As in py/judge_calibrator/read/limits.py, which never sees a folder here. */
const MOST_ENTRIES = 100_000;
const MOST_MB = 2_000;

const picker = Object.assign(document.createElement("input"), {
  type: "file",
  webkitdirectory: true,
});

/** @param {(files: File[]) => void} add */
export function chooseFolder(add) {
  picker.oninput = () => {
    const files = [...(picker.files ?? [])].map((file) => named(file, file.webkitRelativePath));
    picker.value = "";
    add(withinLimits(files.filter(({ name }) => !name.includes("/."))));
  };
  picker.click();
}

/** @param {DataTransfer} transfer It is emptied when its event ends, so this waits only later. */
export async function dropped(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const given = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    // Chromium opens a folder's entries only on a hosted page, and no other browser has handles.
    return entry?.isDirectory
      ? (item.getAsFileSystemHandle?.() ?? /** @type {Found} */ (entry))
      : item.getAsFile();
  });
  /** @type {File[]} */
  const files = [];
  try {
    for (const one of await Promise.all(given)) {
      if (one instanceof File) files.push(one);
      else if (one) await walk(one, one.name, files);
    }
  } catch {
    showStatus("stopped", "The browser could not read that folder. Press “A folder” to choose it.");
    return [];
  }
  return withinLimits(files);
}

/** @param {Found} found @param {string} path @param {File[]} files */
async function walk(found, path, files) {
  if (found.name.startsWith(".") || files.length > MOST_ENTRIES) return;
  if ("kind" in found && found.kind === "file") files.push(named(await found.getFile(), path));
  else if ("file" in found) {
    /** @type {Promise<File>} */
    const file = new Promise((done, fail) => found.file(done, fail));
    files.push(named(await file, path));
  } else {
    const walks = [];
    for await (const one of within(found)) walks.push(walk(one, `${path}/${one.name}`, files));
    await Promise.all(walks);
  }
}

/** @param {FileSystemDirectoryHandle | FileSystemDirectoryEntry} folder @returns {AsyncGenerator<Found>} */
async function* within(folder) {
  if ("values" in folder) return yield* folder.values();
  const reader = folder.createReader();
  for (;;) {
    const some = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!some.length) return;
    yield* some;
  }
}

/** @param {File} file @param {string} path */
const named = (file, path) => new File([file], path);

/** @param {File[]} files */
function withinLimits(files) {
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
  const isFolder = files.some(({ name }) => name.includes("/"));
  if (!isFolder || (files.length <= MOST_ENTRIES && megabytes <= MOST_MB)) return files;
  const most = `${MOST_ENTRIES.toLocaleString("en")} files or ${MOST_MB.toLocaleString("en")} MB`;
  showStatus("stopped", `That folder has more than ${most}, which is the limit.`);
  return [];
}
