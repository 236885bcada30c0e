// A written answer, with a preview of its Markdown and maths.

import { loadAttachments, saveAttachments } from "./attachment-store.js";
import { createAttachment, filterReferencedAttachments, getAttachmentUrl } from "./attachments.js";
import { Cell } from "./cell.js";
import { chooseFile, queryElement } from "./dom.js";
import { typesetMath } from "./math.js";
import { showNotification } from "./notifications.js";

const MATH_PATTERN = /\$\$([^$]+)\$\$|\$(?!\s)([^$]*[^$\s\\])\$(?!\d)/y;
const IMAGE_PATTERN = /!\[.*?\]\(.*?\)/g;
const WORD_PATTERN = /[\p{L}\p{N}]\S*/gu;
const MARKUP_PATTERN = /[$*_`#|[]|^\s*(-|\d+\.) /m;

/** @type {ReturnType<typeof loadMarkdown> | undefined} */
let markdown;

async function loadMarkdown() {
  const { default: markdownIt } = await import("markdown-it");
  const parser = markdownIt(),
    { escapeHtml } = parser.utils;
  // Render only attachments, so that the page makes no request to another host.
  parser.renderer.rules.image = (tokens, i, _, env) => {
    const { attachments } = /** @type {import("./store.js").CellState} */ (env);
    const url = getAttachmentUrl(attachments, `${tokens[i].attrGet("src")}`),
      alt = escapeHtml(tokens[i].content);
    return url ? `<img alt="${alt}" src="${escapeHtml(url)}">` : alt;
  };
  parser.inline.ruler.before("escape", "maths", (state, silent) => {
    MATH_PATTERN.lastIndex = state.pos;
    const match = MATH_PATTERN.exec(state.src);
    if (!match) return false;
    const tex = escapeHtml(match[1] ?? match[2]),
      display = match[1] ? "block" : "inline";
    const html = `<span class="tex" data-tex="${tex}" data-display="${display}">${tex}</span>`;
    if (!silent) state.push("html_inline", "", 0).content = html;
    state.pos = MATH_PATTERN.lastIndex;
    return true;
  });
  return parser;
}

export class WrittenCell extends Cell {
  #refreshCount = 0;

  /** @param {HTMLElement} element @param {import("./code-cell.js").Notebook} notebook */
  constructor(element, notebook) {
    super(element, notebook.store, "");
    this.textarea = /** @type {HTMLTextAreaElement} */ (queryElement("textarea", element));
    this.textarea.oninput = () => {
      this.save(this.textarea.value);
      this.refresh();
    };
    this.textarea.onpaste = (event) => {
      const { files, types = [] } = event.clipboardData ?? {};
      // Text that is copied from a word processor comes with a picture of itself.
      if (!files?.length || types.includes("text/plain")) return;
      event.preventDefault();
      this.#attachPhoto(files[0]);
    };
    queryElement('[data-do="photo"]', element).onclick = () =>
      chooseFile("image/*", (file) => this.#attachPhoto(file));
    element
      .querySelector('[data-do="remove"]')
      ?.addEventListener("click", () => notebook.resetCell(this));
    this.refresh();
  }

  /** @param {File} file */
  async #attachPhoto(file) {
    const photo = await createAttachment(file).catch(() => null),
      name = `photo-${Date.now()}.jpg`;
    if (!photo)
      return showNotification(
        "photo",
        `${file.name} is not a picture that this browser can read. Try a JPEG or PNG.`,
        { isError: true },
      );
    const added = await saveAttachments({ attachments: { [name]: photo } });
    const source = `${this.source}\n\n![My working](attachment:${name})`.trimStart();
    const { attachments, attachmentHashes } = this.savedState;
    this.store.update(this.key, {
      attachments: filterReferencedAttachments({ ...attachments, ...added.attachments }, source),
      attachmentHashes: filterReferencedAttachments(
        { ...attachmentHashes, ...added.attachmentHashes },
        source,
      ),
    });
    this.save(source);
    return this.refresh();
  }

  async refresh() {
    const { textarea, source } = this,
      preview = queryElement(".preview", this.element);
    const refreshCount = ++this.#refreshCount;
    super.refresh();
    if (textarea.value !== source) textarea.value = source;
    if (textarea.scrollHeight > textarea.clientHeight)
      textarea.style.height = `${textarea.scrollHeight + 24}px`;
    const wordCount = source.replace(IMAGE_PATTERN, "").match(WORD_PATTERN)?.length;
    queryElement(".words", this.element).textContent = wordCount
      ? `${wordCount} ${wordCount > 1 ? "words" : "word"}`
      : "";
    // Plain text is previewed only in print, where the textarea is hidden.
    preview.classList.toggle("plain", !MARKUP_PATTERN.test(source));
    if (source) markdown ??= loadMarkdown();
    const parser = source && (await markdown?.catch(() => null));
    const { attachments } = await loadAttachments(this.savedState);
    if (refreshCount !== this.#refreshCount) return;
    if (parser) preview.innerHTML = parser.render(source, { attachments });
    else preview.textContent = source;
    typesetMath(preview);
  }
}
