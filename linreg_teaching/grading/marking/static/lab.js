// Renders Markdown with the installed JupyterLab's parser, sanitiser and MathJax, so that it looks
// as it did in the notebook. JupyterLab shares those modules with its extensions, so this page loads
// its bundle, registers as an extension to receive them, and never starts the application.

import { createElement } from "./dom.js";

const EXTENSION_NAME = "linreg-marking";
// Formatting tags are rendered. Any other tag, which JupyterLab might strip, is escaped.
const FORMATTING_TAG = new RegExp(
  "^</?(a|b|big|blockquote|br|center|code|del|div|em|font|h[1-6]|hr|i|img|li|mark|ol|p|pre|s|small" +
    "|span|strong|sub|sup|table|tbody|td|tfoot|th|thead|tr|u|ul)" +
    "(\\s+[\\w-]+\\s*=\\s*(\"[^\"]*\"|'[^']*'|[\\w#%]+))*\\s*/?>$",
  "i",
);
const TAG = /<[a-z!?/][^<>]*>?/gi;
const CHECKBOX = /<input (checked="" )?disabled="" type="checkbox">/g;

/** @type {ReturnType<typeof loadSharedModules> | undefined} */
let modules;

/** @typedef {Awaited<ReturnType<typeof loadRenderer>>} Renderer */

/** @param {string} bundle */
export async function loadRenderer(bundle) {
  modules ??= loadSharedModules(bundle);
  const shared = await modules;
  /** @param {string} name */
  const loadModule = async (name) =>
    (await Object.values(shared[`@jupyterlab/${name}`])[0].get())();
  const [{ renderMarkdown }, marked, { MathJaxTypesetter }, { Sanitizer }] = await Promise.all(
    ["rendermime", "markedparser-extension", "mathjax-extension", "apputils"].map(loadModule),
  );
  const [parser, typesetter, sanitizer] = [
    marked.createMarkdownParser(null),
    new MathJaxTypesetter(),
    new Sanitizer(),
  ];
  const tex = (await typesetter.mathDocument()).inputJax[0];

  return {
    /**
     * Render `source` into `parent`, and return the names of the attachments that it uses.
     * @param {HTMLElement} parent must be attached to the document
     * @param {string} source
     * @param {Record<string, string>} attachments
     */
    async render(parent, source, attachments = {}) {
      const host = parent.appendChild(createElement("div", { className: "jp-RenderedHTMLCommon" }));
      /** @type {Set<string>} */
      const usedAttachments = new Set();
      const markdownParser = {
        render: async (/** @type {string} */ text) => escapeUnknownTags(await parser.render(text)),
      };
      const strictSanitizer = {
        sanitize: (/** @type {string} */ html) =>
          neutralizeHtml(sanitizer.sanitize(html), attachments, usedAttachments),
      };
      const disabledOptions = { resolver: null, linkHandler: null, shouldTypeset: false };
      const services = { markdownParser, sanitizer: strictSanitizer, latexTypesetter: typesetter };
      await renderMarkdown({ host, source, trusted: false, ...disabledOptions, ...services });
      for (const link of host.querySelectorAll(".jp-InternalAnchorLink")) link.remove();
      await typesetter.typeset(host);
      for (const link of host.querySelectorAll("a")) link.removeAttribute("href");
      return usedAttachments;
    },

    resetLabels: () => tex.reset(),

    /** Clear TeX macros and labels, so that they do not leak to the next submission. */
    resetState() {
      tex.reset();
      for (const kind of ["new-Command", "new-Delimiter", "new-Environment"]) {
        tex.parseOptions.handlers.retrieve(kind)?.map.clear();
      }
    },
  };
}

/**
 * @param {string} bundle
 * @returns {Promise<Record<string, Record<string, {get: () => Promise<() => any>}>>>}
 */
function loadSharedModules(bundle) {
  return new Promise((resolve, reject) => {
    const container = { init: resolve, get: () => new Promise(() => {}) };
    Object.assign(window, { _JUPYTERLAB: { [EXTENSION_NAME]: container } });
    const config = {
      fullStaticUrl: "lab/static",
      fullLabextensionsUrl: ".",
      federated_extensions: [
        { name: EXTENSION_NAME, load: "../extension.js", extension: "./never" },
      ],
    };
    document.head.append(
      createElement(
        "script",
        { id: "jupyter-config-data", type: "application/json" },
        JSON.stringify(config),
      ),
      createElement("script", { src: bundle, onerror: reject }),
    );
  });
}

/** @param {string} html */
function escapeUnknownTags(html) {
  return html
    .replace(CHECKBOX, (_, checked) => (checked ? "☑" : "☐"))
    .replace(TAG, (tag) => (FORMATTING_TAG.test(tag) ? tag : `&lt;${tag.slice(1)}`));
}

/**
 * Replace links and external images with text, and strip attributes that the page's own code uses.
 * @param {string} html
 * @param {Record<string, string>} attachments
 * @param {Set<string>} usedAttachments
 */
function neutralizeHtml(html, attachments, usedAttachments) {
  const template = createElement("template", { innerHTML: html });
  for (const element of template.content.querySelectorAll("*")) {
    for (const name of ["id", "name", "class", "tabindex", "hidden"]) element.removeAttribute(name);
  }
  for (const link of template.content.querySelectorAll("a")) {
    const target = link.getAttribute("href");
    link.replaceWith(
      ...link.childNodes,
      target && target !== link.textContent ? ` (${target})` : "",
    );
  }
  for (const image of template.content.querySelectorAll("img")) {
    const url = image.getAttribute("src") ?? "";
    const name = Object.keys(attachments).find((candidate) =>
      [candidate, encodeURI(candidate), encodeURIComponent(candidate)].some(
        (n) => url === `attachment:${n}`,
      ),
    );
    if (name !== undefined) {
      usedAttachments.add(name);
      image.src = attachments[name];
    } else if (!url.startsWith("data:image/")) {
      image.replaceWith(`[a picture that is not in the notebook: ${image.alt} ${url}]`);
    }
  }
  return template.innerHTML;
}
