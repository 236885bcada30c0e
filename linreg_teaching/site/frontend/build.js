// Bundles src/ into dist/, and lists the input files in inputs.json for the licence notices.
// bundle.py runs this on a copy of src/, to which it adds painter.js and painter.css.
import { writeFile } from "node:fs/promises";
import { build } from "esbuild";

const common = {
  bundle: true,
  minify: true,
  charset: "utf8",
  metafile: true,
  outdir: "dist",
  entryNames: "[name]",
  assetNames: "[name]",
  tsconfigRaw: {},
};

const results = await Promise.all([
  build({
    ...common,
    entryPoints: ["src/main.js"],
    format: "esm",
    splitting: true,
    alias: { "linreg-painter": "./src/painter.js" },
  }),
  // These import no shared chunk: theme.js is a classic script, and worker.js has its own scope.
  build({ ...common, entryPoints: ["src/theme.js", "src/worker.js"], format: "iife" }),
  build({
    ...common,
    entryPoints: ["src/styles/site.css", "src/icon.svg"],
    loader: { ".woff2": "file", ".svg": "copy" },
    external: ["*.woff", "*.ttf"], // KaTeX's fallbacks for browsers without WOFF2
  }),
]);

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
await writeFile("inputs.json", JSON.stringify(inputs));
