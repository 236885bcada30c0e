// Renders a submission, and the rubric beside it.

import { createElement, createLabel, createWarning } from "./dom.js";

/** @typedef {import("./types.js").Assignment} Assignment */
/** @typedef {import("./types.js").Cell} Cell */
/** @typedef {import("./types.js").Question} Question */
/** @typedef {import("./types.js").Student} Student */
/** @typedef {import("./types.js").Submission} Submission */
/** @typedef {import("./lab.js").Renderer} Renderer */

const MACRO_DEFINITION = /\\(newcommand|renewcommand|def|let|DeclareMathOperator|newenvironment)\b/;
const LEGACY_WARNING =
  "This is the page's old drawing of the answer, which can leave out text or garble maths. " +
  "Run `homework grade` with this table as --out to see it whole. Your marks are kept.";

/**
 * @param {HTMLElement} container
 * @param {Renderer} renderer
 * @param {Assignment} assignment
 * @param {Question} question
 */
export async function renderGuide(container, renderer, assignment, question) {
  if (assignment.is_legacy) return container.append(renderLegacyHtml(question.guide));
  const title = question.prompt.match(/^#+ (.*)\n*/);
  const details = createElement(
    "details",
    {},
    createElement("summary", {}, title?.[1] ?? "The question"),
  );
  container.append(details);
  details.open = true; // MathJax can measure only visible elements.
  await renderer.render(details, question.prompt.slice(title?.[0].length), question.attachments);
  details.open = !question.guide;
  await renderer.render(container, question.guide, question.attachments);
}

/**
 * Render the answer to `question`, or the whole notebook if `question` is undefined.
 * @param {HTMLElement} container
 * @param {Renderer} renderer
 * @param {Assignment} assignment
 * @param {{question?: Question, student: Student, submission: Submission, showSource: boolean}} options
 */
export async function renderSubmission(
  container,
  renderer,
  assignment,
  { question, student, submission, showSource },
) {
  /** @param {Cell[]} cells */
  const renderCells = async (cells) => {
    for (const cell of cells) await renderCell(container, renderer, cell, showSource);
  };
  if (submission.legacy_html) {
    const answers = question
      ? [submission.legacy_html[question.name]]
      : Object.values(submission.legacy_html);
    return container.append(
      createWarning(LEGACY_WARNING),
      ...answers.map((html) => renderLegacyHtml(html ?? "")),
    );
  }
  if (!question) {
    await renderCells(submission.cells);
    const cellNumbers = student.errors
      .map((error) => error.match(/^Cell (\d+)/)?.[1])
      .filter(Boolean);
    const failedCells = cellNumbers.map(
      (number) => container.querySelectorAll(".cell")[Number(number) - 1],
    );
    for (const cell of failedCells) cell?.classList.add("warning");
    failedCells[0]?.scrollIntoView({ block: "center" });
  } else {
    await defineMacros(container, renderer, submission.cells);
    const answerCells = submission.answers[question.name] ?? [];
    if (!answerCells.length)
      container.append(createWarning("Nothing is written under this question."));
    await renderCells(answerCells);
    const writtenNames = assignment.questions
      .filter(({ written }) => written)
      .map(({ name }) => name);
    for (const [questionName, cells] of Object.entries(submission.answers)) {
      if (writtenNames.includes(questionName)) continue;
      container.append(
        createLabel(
          questionName
            ? `Also written, under ${questionName}`
            : "Also written, outside any question",
        ),
      );
      await renderCells(cells);
    }
  }
  for (const { key, file } of student.other_files) {
    const [href, download] = [`api/file/${key}`, file.split("/").at(-1)];
    const image = /\.(png|jpe?g|gif|webp)$/i.test(file)
      ? [createElement("img", { src: href, alt: file })]
      : [];
    container.append(
      createLabel("Also handed in"),
      createElement("p", {}, createElement("a", { href, download }, file)),
      ...image,
    );
  }
  const figures = Object.entries(submission.figures).map(([name, x]) =>
    createElement("span", {}, `${name} = ${x}`),
  );
  if (question && figures.length) {
    const list = createElement("div", { className: "figures aside" }, ...figures);
    container.append(createLabel("The right figures for this student's data"), list);
  }
}

/**
 * Define the TeX macros of all `cells`, because a notebook's cells share them.
 * @param {HTMLElement} container
 * @param {Renderer} renderer
 * @param {Cell[]} cells
 */
async function defineMacros(container, renderer, cells) {
  const hiddenHost = container.appendChild(createElement("div", { hidden: true }));
  for (const { kind, source } of cells) {
    if (kind === "markdown" && MACRO_DEFINITION.test(source))
      await renderer.render(hiddenHost, source);
  }
  hiddenHost.remove();
  renderer.resetLabels();
}

/**
 * @param {HTMLElement} container
 * @param {Renderer} renderer
 * @param {Cell} cell
 * @param {boolean} showSource
 */
async function renderCell(container, renderer, cell, showSource) {
  const host = container.appendChild(createElement("div", { className: "cell" }));
  let usedAttachments = new Set();
  try {
    if (cell.kind === "markdown" && !showSource) {
      usedAttachments = await renderer.render(host, cell.source, cell.attachments);
    } else if (cell.source) {
      host.append(createElement("pre", {}, cell.source));
    }
  } catch {
    host.replaceChildren(
      createWarning("This could not be typeset."),
      createElement("pre", {}, cell.source),
    );
  }
  if (cell.printed) host.append(createElement("pre", { className: "printed" }, cell.printed));
  const unusedAttachments = Object.entries(cell.attachments).filter(
    ([name]) => !usedAttachments.has(name),
  );
  for (const src of [...unusedAttachments.map(([, url]) => url), ...cell.pictures]) {
    host.append(createElement("img", { src, alt: "A picture in the answer" }));
  }
}

/**
 * Version 0.1 wrote this HTML, with the student's text escaped.
 * @param {string} innerHTML
 */
const renderLegacyHtml = (innerHTML) =>
  createElement("div", { className: "jp-RenderedHTMLCommon", innerHTML });
