const SITE_PACKAGES = "/lib/python3.14/site-packages";
const NEWLINE = 10;

/**
 * Put an archive's files where Python imports from, without copying their bytes.
 * An archive is one line of JSON that lists paths and sizes, then the files end to end.
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {Uint8Array} archive
 */
export function unpack(pyodide, archive) {
  let offset = archive.indexOf(NEWLINE) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(archive.subarray(0, offset)));
  const folders = index.map(([name]) => name.slice(0, name.lastIndexOf("/") + 1));
  for (const folder of new Set(folders)) pyodide.FS.mkdirTree(`${SITE_PACKAGES}/${folder}`);
  for (const [name, size] of index) {
    write(pyodide, `${SITE_PACKAGES}/${name}`, archive.subarray(offset, offset + size));
    offset += size;
  }
}

/** @param {import("pyodide").PyodideAPI} pyodide @param {string} path @param {Uint8Array} bytes */
export function write({ FS }, path, bytes) {
  const file = FS.open(path, "w");
  FS.write(file, bytes, 0, bytes.length, 0, true);
  FS.close(file);
}
