// The review tab: why a row needs a decision, and the form that records it.

import { saveEdit } from "./api.js";
import { createElement, createWarning } from "./dom.js";
import { bindScoreField, isValidScore } from "./scores.js";

/** @typedef {import("./types.js").Question} Question */
/** @typedef {import("./types.js").Student} Student */

/** @type {Record<string, string>} */
const ADVICE = {
  "missing package": "Install it and grade again, or mend the marks here.",
  "missing file": "The notebook uses a file or an address that the grader lacks.",
  timeout:
    "The rest was run without that cell. If it is only slow, grade again with a longer --timeout.",
  "out of memory": "The rest was run without that cell. To allow more, grade again with --memory.",
  "other edition": "Its questions or data may differ from those that it was marked against.",
  "no ID":
    "The student worked on the practice data. If it has no marks, add the ID to a copy and grade that.",
  "duplicate ID": "This student has two notebooks. Set one aside.",
  "unknown ID": "This student is not on the roster, so the gradebook has no row for the mark.",
  "ID disagrees": "The work was done on another ID's data. The mark goes to whoever handed it in.",
  unreadable: "To give marks all the same, type them here and under each question.",
};

/**
 * @param {HTMLElement} container
 * @param {Student} student
 */
export function renderIssues(container, student) {
  const reasons = [...new Set([...student.open_issues, ...student.flags])];
  const warnings = reasons.map((reason) => `${reason}. ${ADVICE[reason.split(":")[0]] ?? ""}`);
  const failures = Object.entries(student.comments).flatMap(([name, messages]) =>
    messages.map((message) => `${name}: ${message}`),
  );
  container.append(
    createElement("h2", {}, student.file),
    ...warnings.map(createWarning),
    ...[...student.errors, ...failures].map((line) => createElement("p", {}, line)),
  );
}

/**
 * @param {HTMLElement} container
 * @param {Question[]} codeQuestions
 * @param {Student} student
 * @param {Student[]} students
 * @param {() => void} onDecided
 */
export function renderReviewForm(container, codeQuestions, student, students, onDecided) {
  const hasAllScores = (/** @type {Student} */ other) =>
    codeQuestions.every((q) => isValidScore(other.cells[q.name], q));
  const hint = createElement("p", { className: "aside", role: "status" });
  const scoreFields = codeQuestions.map((question) => {
    const field = createElement("input", { inputMode: "decimal" });
    bindScoreField(field, question, student, (value) => saveEdit(student, question.name, value));
    const name = createElement("span", {}, question.name);
    return createElement("label", { className: "score" }, name, field, `of ${question.points}`);
  });
  const id = createElement("input", { value: student.cells.student_id });
  id.oninput = () => saveEdit(student, "student_id", id.value);
  const idField = createElement(
    "label",
    { className: "score wide" },
    createElement("span", {}, "ID"),
    id,
  );

  /** @param {string} text @param {string} decision @param {Student[]} targets */
  const createDecisionButton = (text, decision, targets) => {
    const onclick = (/** @type {MouseEvent} */ event) => {
      // The second click of a double-click lands on the next student's button.
      if (event.detail > 1) return;
      if (
        decision === "accepted" &&
        (!hasAllScores(student) || container.querySelector("[aria-invalid=true]"))
      ) {
        hint.textContent = "First give each code question a mark.";
        return;
      }
      for (const other of targets) saveEdit(other, "decision", decision);
      onDecided();
    };
    return createElement("button", { onclick }, text);
  };
  const buttons = [
    createDecisionButton("Accept these marks", "accepted", [student]),
    createDecisionButton("Set aside", "set aside", [student]),
  ];
  const otherEditions = students.filter(
    (other) => `${other.open_issues}` === "other edition" && hasAllScores(other),
  );
  if (otherEditions.length > 1 && otherEditions.includes(student)) {
    buttons.push(
      createDecisionButton(
        `Accept all ${otherEditions.length} of another edition`,
        "accepted",
        otherEditions,
      ),
    );
  }
  if (student.cells.decision) {
    buttons.push(createDecisionButton("Undo", "", [student]));
    hint.textContent = `This file is ${student.cells.decision}.`;
  }
  const row = createElement("div", { className: "buttons" }, ...buttons);
  container.replaceChildren(...scoreFields, ...(student.has_sender ? [] : [idField]), row, hint);
}
