// Runs Pyodide, and serves kernel-client.js one request at a time, through kernel/browser.py.
import { createTarExtractor } from "./tar.js";

const BRIDGE_MODULE = "linreg_teaching.site.kernel.browser";
const MAX_ATTEMPTS = 3;
const CHUNK_BYTES = 1 << 16;

/** @type {import("pyodide").PyodideInterface & {_module?: any}} `_module` is Emscripten's */
let pyodide;
/** @type {import("./kernel-client.js").Manifest} */
let manifest;
/** @type {(json: string) => string} */
let dispatchToPython;
let siteUrl = "";
const installedPacks = new Set();

/** @type {Record<string, (request: any) => unknown>} */
const HANDLERS = {
  async start(request) {
    ({ manifest, siteUrl } = request);
    const indexURL = siteUrl + manifest.indexPath;
    /** @type {typeof import("pyodide")} */
    const { loadPyodide } = await import(`${indexURL}pyodide.js`);
    // Pyodide takes no option for an interpreter that has been downloaded already.
    const originalFetch = fetch;
    const wasm = new Response(decompressStream(request.wasm), {
      headers: { "Content-Type": "application/wasm" },
    });
    self.fetch = async (url, options) =>
      `${url}`.endsWith(".wasm") ? wasm : originalFetch(url, options).catch(reportFailure);
    pyodide = await loadPyodide({
      indexURL,
      /** @param {any} FS */
      async fsInit(FS) {
        const reader = decompressStream(request.stdlib).getReader(),
          extractChunk = createTarExtractor(createFileWriter(FS));
        for (let next = await reader.read(); next.value; next = await reader.read())
          extractChunk(next.value);
      },
    });
    self.fetch = originalFetch;
    // Imports allocate many objects and little garbage, so collect less often.
    pyodide.runPython("import gc; gc.set_threshold(20_000)");
  },
  install: ({ name, compressed }) => installPack(name, compressed),
  connect() {
    dispatchToPython = pyodide.pyimport(BRIDGE_MODULE).connect_worker(PYTHON_API);
  },
  file: ({ name, bytes }) => pyodide.FS.writeFile(name, new Uint8Array(bytes)),
};

const PYTHON_API = {
  /** @param {string} json @param {any[]} buffers */
  postMessage: (json, ...buffers) =>
    postMessage({ json, buffers: buffers.map((bytes) => bytes.toJs()) }),
  /** Returns the packs that `module` requires and that are not installed.
   * @param {string} module */
  getMissingPacks: (module) =>
    Object.hasOwn(manifest.imports, module)
      ? manifest.imports[module].filter((name) => !installedPacks.has(name))
      : [],
  /** Installs the pack `name`, and returns whether that succeeded. The request is synchronous,
   * because an import cannot await.
   * @param {string} name */
  downloadPack(name) {
    postMessage({ json: JSON.stringify({ type: "downloading", name }) });
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
      request.open("GET", siteUrl + manifest.packs[name].path, false);
      try {
        request.send();
      } catch {
        continue;
      }
      if (request.response?.byteLength !== manifest.packs[name].size) continue;
      installPack(name, request.response);
      return true;
    }
    return false;
  },
};

/** @param {ArrayBuffer} compressed */
function decompressStream(compressed) {
  return /** @type {ReadableStream} */ (new Response(compressed).body).pipeThrough(
    new DecompressionStream("gzip"),
  );
}

/** Extracts a pack with Python's zlib. The output of DecompressionStream would stay in memory
 * until the next full garbage collection.
 * @param {string} name @param {ArrayBuffer} compressed */
function installPack(name, compressed) {
  if (installedPacks.has(name)) return;
  const gzip = pyodide.runPython("import zlib; zlib.decompressobj(16 + zlib.MAX_WBITS)");
  const extractChunk = createTarExtractor(createFileWriter(pyodide.FS));
  for (let offset = 0; offset < compressed.byteLength; offset += CHUNK_BYTES) {
    const slice = pyodide.toPy(new Uint8Array(compressed).subarray(offset, offset + CHUNK_BYTES));
    const chunk = gzip.decompress(slice),
      view = chunk.getBuffer();
    extractChunk(view.data);
    view.release();
    for (const proxy of [slice, chunk]) proxy.destroy();
  }
  gzip.destroy();
  freeBuffer(compressed);
  installedPacks.add(name);
}

/** @param {any} FS Emscripten's file system @returns {import("./tar.js").WriteFile} */
function createFileWriter(FS) {
  return (path, bytes) => {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, path.endsWith(".so") ? linkOnDemand(path, bytes) : bytes, { canOwn: true });
  };
}

/** Registers `bytes` with Emscripten's dynamic linker, to be compiled on first use, and returns
 * an empty placeholder for Python's finder. loadPackage would compile a whole package at once,
 * and dlopen retains a copy of each file. This relies on the pinned Pyodide's internals.
 * @param {string} path @param {Uint8Array<ArrayBuffer>} bytes */
function linkOnDemand(path, bytes) {
  const { preloadedWasm, loadWebAssemblyModule, GOT, reportUndefinedSymbols } = pyodide._module;
  // Extension modules are loaded by path, and shared libraries by file name.
  const name = path.match(/\/(lib\w+\.so)$/)?.[1] ?? path;
  Object.defineProperty(preloadedWasm, name, {
    get() {
      const code = new WebAssembly.Module(bytes);
      freeBuffer(bytes.buffer);
      const symbols = loadWebAssemblyModule(
        code,
        { global: true, nodelete: true, allowUndefined: true },
        name,
      );
      // reportUndefinedSymbols scans all 20,000 GOT entries, so call it only if necessary.
      const addresses = WebAssembly.Module.imports(code).filter(({ module }) =>
        module.startsWith("GOT."),
      );
      if (addresses.some(({ name }) => !GOT[name].value)) reportUndefinedSymbols();
      return symbols;
    },
  });
  return new Uint8Array();
}

/** Frees a buffer now: the garbage collector would let a hundred megabytes pile up first.
 * @param {ArrayBuffer} buffer older browsers have no `transfer` */
function freeBuffer(buffer) {
  buffer.transfer?.(0);
}

/** @param {unknown} error @returns {Promise<never>} */
function reportFailure(error) {
  postMessage({ failure: `${error}` });
  return new Promise(() => {});
}

self.onmessage = async ({ data: { requestId, ...request } }) => {
  try {
    const isWorkerRequest = request.type in HANDLERS;
    if (isWorkerRequest) await HANDLERS[request.type](request);
    postMessage({
      requestId,
      json: isWorkerRequest ? "{}" : dispatchToPython(JSON.stringify(request)),
    });
  } catch (error) {
    reportFailure(error);
  }
};
