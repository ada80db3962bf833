/** The length of every chunk of every payload. The build writes it into the script. */
declare const CHUNK_LENGTHS: Record<
  "worker" | "wasm" | "stdlib" | "package" | "numpy" | "readers",
  number[]
>;

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemFileHandle | FileSystemDirectoryHandle>;
}
