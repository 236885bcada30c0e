// The marking page's navigation state and keyboard shortcuts.

import { renderGuide, renderSubmission } from "./answer.js";
import { fetchStudents, requestJson, saveEdit } from "./api.js";
import { createElement, createWarning, getElement } from "./dom.js";
import { loadRenderer } from "./lab.js";
import { PhraseList } from "./phrases.js";
import { renderIssues, renderReviewForm } from "./review.js";
import { bindScoreField, isValidScore } from "./scores.js";

/** @typedef {import("./types.js").Question} Question */
/** @typedef {import("./types.js").Student} Student */
/** @typedef {{name: string, question?: Question, phrases: PhraseList}} Tab */

/** @param {Error} error */
function showError(error) {
  getElement("error").textContent = error.message;
}
addEventListener("unhandledrejection", (event) => showError(event.reason));

/** @type {import("./types.js").Assignment} */
const assignment = await requestJson("assignment").catch(showError);
const renderer = await loadRenderer(assignment.lab_bundle);
let students = (await fetchStudents()) ?? [];

const codeQuestions = assignment.questions.filter((candidate) => !candidate.written);
/** @type {Tab[]} */
const tabs = [...assignment.questions.filter((candidate) => candidate.written), undefined].map(
  (question) => ({
    name: question?.name ?? "To decide",
    question,
    phrases: new PhraseList(),
  }),
);
const [scoreField, commentField] = [getElement("score"), getElement("comment")];
const view = { showSource: false, showNotebook: false };
let tab = tabs[0];
/** @type {Student | undefined} */
let student;
/** @type {Tab | undefined} */
let guideTab;
let renderQueue = Promise.resolve();

/** @param {Tab} targetTab */
const listStudents = (targetTab) =>
  students.filter((candidate) =>
    targetTab.question
      ? candidate.is_counted
      : candidate.open_issues.length || candidate.cells.decision,
  );
/** @param {Tab} targetTab @param {Student} candidate */
const isDone = ({ question }, candidate) =>
  question ? isValidScore(candidate.cells[question.name], question) : !candidate.open_issues.length;
/** @param {Tab} targetTab */
const listUnfinished = (targetTab) =>
  listStudents(targetTab).filter((candidate) => !isDone(targetTab, candidate));
/** @param {Student} candidate */
const getDisplayName = (candidate) =>
  candidate.name || candidate.cells.student_id || candidate.file;

function focusScoreField() {
  scoreField.focus({ preventScroll: true });
  scoreField.select();
}

function showProgress() {
  tabs.forEach((listedTab, index) => {
    const [total, remaining] = [listStudents(listedTab).length, listUnfinished(listedTab).length];
    const count = listedTab.question ? `${total - remaining} of ${total}` : `${remaining}`;
    const button = getElement("tabs").children[index];
    button.replaceChildren(
      createElement("b", {}, listedTab.name),
      remaining ? count : listedTab.question ? `${count} ✓` : "✓",
    );
    button.setAttribute("aria-current", String(listedTab === tab));
  });
  const ticks = listStudents(tab).map((candidate) => {
    const className = candidate === student ? "current" : isDone(tab, candidate) ? "done" : "";
    return createElement("i", {
      className,
      title: getDisplayName(candidate),
      onclick: () => navigateTo(tab, candidate),
    });
  });
  getElement("progress").replaceChildren(...ticks);
}

/** @param {Tab} targetTab @param {Student} [targetStudent] */
function navigateTo(
  targetTab,
  targetStudent = listUnfinished(targetTab)[0] ?? listStudents(targetTab)[0],
) {
  getElement("student").value = student?.key ?? "";
  if (tab.question && scoreField.getAttribute("aria-invalid") === "true") {
    getElement("hint").textContent = `Type 0 to ${tab.question.points}, or press Esc.`;
    return focusScoreField();
  }
  [tab, student] = [targetTab, targetStudent];
  history.replaceState(null, "", `#${tabs.indexOf(tab)}/${student?.key ?? ""}`);
  const options = listStudents(tab).map(
    (candidate) =>
      new Option(getDisplayName(candidate), candidate.key, false, candidate === student),
  );
  getElement("student").replaceChildren(...options);
  const id = student?.name ? student.cells.student_id : "";
  getElement("about").textContent = [id, student?.late].filter(Boolean).join(" · ");
  getElement("scoring").hidden = !(student && tab.question);
  getElement("review").hidden = !student || Boolean(tab.question);
  if (student && tab.question) showFields(student, tab.question);
  else if (student)
    renderReviewForm(getElement("review"), codeQuestions, student, students, advanceReview);
  showProgress();
  renderAnswer();
}

/** @param {Student} targetStudent @param {Question} question */
function showFields(targetStudent, question) {
  const column = `${question.name} comment`;
  bindScoreField(scoreField, question, targetStudent, (value, isValid) => {
    getElement("hint").textContent = isValid
      ? ""
      : `A mark is a number from 0 to ${question.points}.`;
    saveEdit(targetStudent, question.name, value);
    showProgress();
  });
  commentField.value = targetStudent.cells[column] && `${targetStudent.cells[column]}\n`;
  commentField.oninput = () => {
    saveEdit(targetStudent, column, commentField.value.trim());
    tab.phrases.render(true);
  };
  tab.phrases.update(students.map((candidate) => candidate.cells[column]));
  tab.phrases.render();
  getElement("max-score").textContent = `of ${question.points}`;
  getElement("hint").textContent = "";
  focusScoreField();
}

/** Clear the previous answer synchronously, so it never appears beside another student's score. */
function renderAnswer() {
  const [container, renderedTab, targetStudent] = [createElement("div"), tab, student];
  getElement("answer").replaceChildren(container);
  getElement("answer").scrollTop = 0;
  const request = targetStudent && requestJson(`submission/${targetStudent.key}`);
  const renderWhenFetched = async () => {
    const submission = await request;
    if (!container.isConnected) return;
    renderer.resetState();
    if (guideTab !== renderedTab || !renderedTab.question) {
      const guide = createElement("div");
      getElement("guide").replaceChildren(guide);
      if (renderedTab.question)
        await renderGuide(guide, renderer, assignment, renderedTab.question);
      else if (targetStudent) renderIssues(guide, targetStudent);
      guideTab = renderedTab;
    }
    if (!targetStudent)
      return container.append(
        renderedTab.question ? "Nobody has handed anything in." : "Nothing to decide.",
      );
    if (renderedTab.question)
      container.append(
        ...targetStudent.open_issues.map((issue) => createWarning(`To decide: ${issue}`)),
      );
    const question = view.showNotebook ? undefined : renderedTab.question;
    await renderSubmission(container, renderer, assignment, {
      question,
      student: targetStudent,
      submission,
      showSource: view.showSource,
    });
    container.dataset.rendered = `${renderedTab.name} ${targetStudent.key}`;
  };
  renderQueue = renderQueue.then(renderWhenFetched).catch(showError);
}

/** Go to the next unscored answer, in this question first and then in the others. */
function goToNextUnscored() {
  const currentIndex = student ? students.indexOf(student) : -1;
  const others = listUnfinished(tab).filter((candidate) => candidate !== student);
  const targetStudent =
    others.find((candidate) => students.indexOf(candidate) > currentIndex) ?? others[0];
  const nextTab = [...tabs.slice(tabs.indexOf(tab) + 1), ...tabs].find(
    (listedTab) => listUnfinished(listedTab).length,
  );
  if (targetStudent) navigateTo(tab, targetStudent);
  else if (nextTab && nextTab !== tab && tab.question) promptForTab(nextTab);
  else if (nextTab) navigateTo(nextTab);
  else getElement("hint").textContent = "All marked. Next, run `homework return`.";
}

/**
 * Require an extra Enter before `nextTab`, so that fast typing cannot score an unread question.
 * @param {Tab} nextTab
 */
function promptForTab(nextTab) {
  if (scoreField.getAttribute("aria-invalid") === "true") return navigateTo(tab);
  getElement("hint").textContent = `That was the last. Enter goes on to ${nextTab.name}.`;
  /** @type {HTMLElement} */ (getElement("tabs").children[tabs.indexOf(nextTab)]).focus();
}

/** @param {number} offset */
function moveToAdjacentStudent(offset) {
  const targetStudent = student && listStudents(tab)[listStudents(tab).indexOf(student) + offset];
  if (targetStudent) navigateTo(tab, targetStudent);
}

/** Reload the students, to show changes from `homework grade`, a spreadsheet or another tab. */
async function reloadStudents() {
  const fetchedStudents = await fetchStudents();
  if (!fetchedStudents) return;
  const previousCells = JSON.stringify(student?.cells);
  students = fetchedStudents.map((candidate) =>
    Object.assign(students.find((old) => old.key === candidate.key) ?? {}, candidate),
  );
  const normalizeDecimals = (/** @type {string | undefined} */ text) => text?.replaceAll(",", ".");
  if (student && !listStudents(tab).includes(student)) navigateTo(tab);
  else if (normalizeDecimals(JSON.stringify(student?.cells)) !== normalizeDecimals(previousCells))
    navigateTo(tab, student);
  else showProgress();
}

async function advanceReview() {
  await reloadStudents();
  navigateTo(
    tab,
    listUnfinished(tab)[0] ?? listStudents(tab).find((candidate) => candidate === student),
  );
}

/** @param {KeyboardEvent} event */
function dispatchShortcut(event) {
  const { key, target } = event;
  const nativeControls = `select, #review input${key === "Enter" ? ", button, summary, a" : ""}`;
  if (target instanceof Element && target.matches(nativeControls)) return;
  // AltGr, which types [ and ] on many keyboards, counts as Ctrl and Alt together.
  if ((event.ctrlKey && !event.altKey) || event.metaKey || event.isComposing) return;
  const isInComment = target === commentField;
  // On a Mac, Alt and a digit types a symbol, which a comment may need.
  const digit =
    event.altKey &&
    !"[]".includes(key) &&
    (isInComment ? key : event.code).match(/^(?:Digit)?([1-9])$/);
  const scrollAnswer = (/** @type {number} */ offset) =>
    getElement("answer").scrollBy(0, offset * 0.8 * getElement("answer").clientHeight);
  const moveTab = (/** @type {number} */ offset) =>
    navigateTo(tabs[tabs.indexOf(tab) + offset] ?? tab);
  /** @type {Record<string, (() => unknown) | false>} */
  const actions = {
    Enter: !event.shiftKey && (() => event.repeat || goToNextUnscored()),
    ArrowUp: !isInComment && (() => moveToAdjacentStudent(-1)),
    ArrowDown: !isInComment && (() => moveToAdjacentStudent(1)),
    "[": !isInComment && (() => moveTab(-1)),
    "]": !isInComment && (() => moveTab(1)),
    PageUp: () => scrollAnswer(-1),
    PageDown: () => scrollAnswer(1),
    Escape: target !== scoreField && (() => focusScoreField()),
  };
  const action = digit ? () => tab.phrases.toggle(Number(digit[1]) - 1) : actions[key];
  if (action) {
    event.preventDefault();
    action();
  } else if (target === document.body && /^[\d.,]$/.test(key)) {
    focusScoreField(); // A click on the answer has moved the focus.
  }
}

document.title = `${assignment.name}: marking`;
getElement("title").textContent = assignment.name;
getElement("tabs").append(
  ...tabs.map((listedTab) => createElement("button", { onclick: () => navigateTo(listedTab) })),
);
getElement("student").onchange = () =>
  navigateTo(
    tab,
    students.find((candidate) => candidate.key === getElement("student").value),
  );
getElement("previous").onclick = () => moveToAdjacentStudent(-1);
getElement("next").onclick = goToNextUnscored;
for (const name of /** @type {const} */ (["showSource", "showNotebook"])) {
  getElement(name).onclick = () => {
    view[name] = !view[name];
    getElement(name).setAttribute("aria-pressed", String(view[name]));
    renderAnswer();
    focusScoreField();
  };
}
addEventListener("keydown", dispatchShortcut);
addEventListener("focus", reloadStudents);

const [tabIndex, key] = location.hash.slice(1).split("/");
const first =
  (tabIndex && tabs[Number(tabIndex)]) ||
  tabs.find((listedTab) => listUnfinished(listedTab).length) ||
  tabs[0];
navigateTo(
  first,
  listStudents(first).find((candidate) => candidate.key === key),
);
