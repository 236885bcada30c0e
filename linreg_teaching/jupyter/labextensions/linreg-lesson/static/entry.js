// The module federation container that JupyterLab loads for a prebuilt extension. It is written
// by hand, so that the extension needs no build step.

(() => {
  const scriptUrl = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  /** @typedef {{loaded?: boolean, get(): Promise<() => any>}} SharedModule */
  /** @type {Record<string, Record<string, SharedModule>>} package name, then version */
  let sharedScope;

  /** Return JupyterLab's own instance of the package `name`. @param {string} name */
  async function importShared(name) {
    const versions = Object.values(sharedScope[name]);
    const factory = await (versions.find(({ loaded }) => loaded) ?? versions[0]).get();
    return factory();
  }

  const host = /** @type {{_JUPYTERLAB?: Record<string, object>}} */ (window);
  host._JUPYTERLAB ??= {};
  host._JUPYTERLAB["linreg-lesson"] = {
    /** @param {typeof sharedScope} scope */
    init(scope) {
      sharedScope = scope;
    },
    async get() {
      const stylesheet = { rel: "stylesheet", href: new URL("style.css", scriptUrl) };
      document.head.append(Object.assign(document.createElement("link"), stylesheet));
      /** @type {typeof import("./plugin.js")} */
      const { createPlugin } = await import(new URL("plugin.js", scriptUrl).href);
      const plugin = await createPlugin(importShared);
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
