// Extracts the archives that packs.py writes, chunk by chunk, so that a library is never in memory
// twice. Python's tarfile is ten times slower in Pyodide.

const BLOCK_SIZE = 512;
const decoder = new TextDecoder();

/** @typedef {(path: string, bytes: Uint8Array<ArrayBuffer>) => void} WriteFile */

/** Returns a function that takes the archive in chunks of any size. @param {WriteFile} writeFile */
export function createTarExtractor(writeFile) {
  const buffers = generateBuffers(writeFile);
  let buffer = buffers.next().value,
    filledLength = 0;
  return (/** @type {Uint8Array} */ chunk) => {
    for (let offset = 0; offset < chunk.length;) {
      const slice = chunk.subarray(offset, offset + buffer.length - filledLength);
      buffer.set(slice, filledLength);
      offset += slice.length;
      for (filledLength += slice.length; filledLength === buffer.length; filledLength = 0)
        buffer = buffers.next().value;
    }
  };
}

/** Yields the buffers that the archive is to fill, in order.
 * @param {WriteFile} writeFile @returns {Generator<Uint8Array, never>} */
function* generateBuffers(writeFile) {
  const header = new Uint8Array(BLOCK_SIZE);
  /** @param {number} start @param {number} length */
  const readField = (start, length) =>
    decoder.decode(header.subarray(start, start + length)).split("\0", 1)[0];
  for (;;) {
    yield header;
    if (!header[0]) continue;
    const size = parseInt(readField(124, 12), 8),
      bytes = new Uint8Array(size);
    yield bytes;
    writeFile(["", readField(345, 155), readField(0, 100)].join("/").replace("//", "/"), bytes);
    yield new Uint8Array(-size & (BLOCK_SIZE - 1));
  }
}
