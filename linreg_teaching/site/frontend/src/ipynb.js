// Converts between a page's saved work and a Jupyter notebook. `template` is the course's
// notebook, in which page.py has set each cell's site_key.
import { filterReferencedAttachments } from "./attachments.js";
import { hashText } from "./hash.js";

/** @typedef {import("./store.js").CellState} CellState
 * @typedef {import("./notebook.js").RolePatterns} RolePatterns
 * @typedef {{id?: string, cell_type: string, source: string, metadata: Record<string, any>, attachments?: CellState["attachments"]}} NotebookCell
 * @typedef {{cells: NotebookCell[], metadata: Record<string, any>}} Ipynb */

// The cells that JupyterLab adds have random ids.
const COURSE_CELL_ID = /^cell-\d+$/;
// See classify_cell in course/cell_roles.py.
const SOURCE_HASH_KEY = /^(?:prose|code):([0-9a-f]+):/;

/** @param {Ipynb} template @param {Map<string, CellState>} saved @returns {Ipynb} */
export function exportNotebook(template, saved) {
  const templateKeys = new Set(template.cells.map((cell) => cell.metadata.site_key));
  const extraEntries = [...saved].filter(
    ([key, savedState]) => !templateKeys.has(key) && savedState.source,
  );
  const cells = template.cells.flatMap((cell) => {
    const key = cell.metadata.site_key,
      { source = cell.source, attachments } = saved.get(key) ?? {};
    return [
      { ...cell, source, attachments: filterReferencedAttachments(attachments, source) },
      ...extraEntries.filter(([, savedState]) => savedState.after === key).map(createExtraCell),
    ];
  });
  return {
    ...template,
    cells: [
      ...cells,
      ...extraEntries
        .filter(([, savedState]) => !templateKeys.has(savedState.after))
        .map(createExtraCell),
    ],
  };
}

/** @param {[string, CellState]} entry @returns {NotebookCell} */
function createExtraCell([key, { source = "", written, attachments }]) {
  const cell = { id: key.replace(/[^\w-]/g, "-").slice(-64), metadata: { site_key: key }, source };
  if (written || key.startsWith("written:")) return { ...cell, cell_type: "markdown", attachments };
  // Work from an earlier version must not run: it could overwrite a newer answer.
  if (!key.startsWith("added:")) return { ...cell, cell_type: "raw" };
  return Object.assign(cell, { cell_type: "code", outputs: [], execution_count: null });
}

/** @param {string} text @returns {Ipynb} */
export function parseNotebook(text) {
  try {
    const { cells, metadata = {}, ...rest } = JSON.parse(text);
    const normalizeCell = (/** @type {any} */ cell) => {
      const source = [cell.source].flat().join("").replaceAll("\r\n", "\n");
      return { ...cell, source, metadata: cell.metadata ?? {} };
    };
    return { ...rest, metadata, cells: cells.map(normalizeCell) };
  } catch {
    throw new Error("That file is not a Jupyter notebook.");
  }
}

/** Returns the student's work in `imported`, which this site or JupyterLab saved.
 * @param {Ipynb} imported @param {Ipynb} template
 * @param {RolePatterns} patterns @returns {Map<string, CellState>} */
export function extractSavedWork(imported, template, patterns) {
  assertSamePage(imported, template);
  const matches = matchCells(imported, template, patterns),
    savedWork = new Map();
  let after = template.cells[0].metadata.site_key;
  for (const [i, cell] of imported.cells.entries()) {
    const { source, attachments, metadata } = cell,
      templateCell = matches.get(cell);
    const written = cell.cell_type === "markdown",
      key = templateCell?.metadata.site_key;
    after = key ?? after;
    // Identifies the cell's original source, whichever version of the course it came from.
    const originalHash = SOURCE_HASH_KEY.exec(metadata.site_key)?.[1];
    const isUnedited = originalHash && hashText(source).startsWith(originalHash);
    if (isUnedited || source === templateCell?.source || !source.trim()) continue;
    if (templateCell && !key.startsWith("prose:")) {
      savedWork.set(key, { source, attachments });
    } else if (written && COURSE_CELL_ID.test(cell.id ?? "") && !templateCell && !originalHash) {
      // Prose from another version is not work, unless it answers a removed question.
      if (metadata.homework && !source.startsWith("#"))
        savedWork.set(`earlier:${padIndex(i)}`, { source, written, attachments });
    } else if (cell.cell_type === "raw" || (!written && COURSE_CELL_ID.test(cell.id ?? ""))) {
      savedWork.set(`earlier:${padIndex(i)}`, { source });
    } else {
      savedWork.set(`added:${padIndex(i)}`, { source, after, written, attachments });
    }
  }
  return savedWork;
}

/** @param {number} i */
const padIndex = (i) => String(i).padStart(4, "0");

/** @param {Ipynb} imported @param {Ipynb} template */
function assertSamePage(imported, template) {
  const getTitle = (/** @type {Ipynb} */ { cells }) =>
    cells.map((cell) => cell.source.match(/^# (.*)/)?.[1]).find(Boolean);
  const getPageNumber = (/** @type {Ipynb} */ notebook) =>
    getTitle(notebook)?.match(/^(Homework )?\d+/)?.[0] ?? getTitle(notebook);
  const { homework } = imported.metadata;
  if (
    homework
      ? homework === template.metadata.homework
      : getPageNumber(imported) === getPageNumber(template)
  )
    return;
  const description = getTitle(imported) ? `is “${getTitle(imported)}”` : "has no title";
  throw new Error(
    `That notebook ${description}, and does not belong to this page. Nothing was changed.`,
  );
}

/** Maps cells of `imported` to those of `template`, by the most reliable shared
 * identifier.
 * @param {Ipynb} imported @param {Ipynb} template @param {RolePatterns} patterns */
function matchCells(imported, template, patterns) {
  /** @type {Map<NotebookCell, NotebookCell>} */
  const matches = new Map();
  const checkLine = new RegExp(patterns.checkLine, "m");
  const studentIdLine = new RegExp(patterns.studentIdLine, "m");
  const unmatched = new Set(template.cells);
  // An id encodes a cell's index, so it is reliable only if the prose cells have not moved.
  const prefixes = new Map(imported.cells.map(({ id, source }) => [id, source.slice(0, 20)]));
  const prose = template.cells.filter(({ metadata }) => metadata.site_key.startsWith("prose:"));
  const isSameVersion = prose.every(({ id, source }) => source.startsWith(prefixes.get(id) ?? ""));
  /** @type {((cell: NotebookCell) => unknown)[]} */
  const identifiers = [
    (cell) => cell.metadata.site_key,
    (cell) => isSameVersion && cell.id,
    (cell) =>
      cell.cell_type === "code" &&
      (checkLine.exec(cell.source)?.[1] ?? studentIdLine.test(cell.source)),
    (cell) => cell.source,
    ({ metadata, source }) =>
      metadata.homework &&
      `${metadata.homework} ${metadata.jupyter?.source_hidden} ${source.startsWith("###")}`,
    // Prose that was edited in place. An answer is never matched by an unreliable id.
    ({ cell_type, id, metadata }) =>
      cell_type === "markdown" && !/^written:/.test(metadata.site_key) && id,
  ];
  for (const getIdentifier of identifiers) {
    for (const cell of imported.cells.filter((each) => !matches.has(each) && getIdentifier(each))) {
      const templateCell = [...unmatched].find(
        (each) => each.cell_type === cell.cell_type && getIdentifier(each) === getIdentifier(cell),
      );
      if (templateCell && unmatched.delete(templateCell)) matches.set(cell, templateCell);
    }
  }
  return matches;
}
