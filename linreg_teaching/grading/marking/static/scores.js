/** @typedef {import("./types.js").Question} Question */
/** @typedef {import("./types.js").Student} Student */

/**
 * Return whether `text` is a number from 0 to `question.points`.
 * @param {string} text
 * @param {Question} question
 */
export function isValidScore(text, question) {
  const isNumber = new RegExp(question.score_pattern).test(text);
  return isNumber && Number(text.replace(",", ".")) <= question.points;
}

/**
 * Report each edit of `field` to `onChange`. While the text is invalid, report the initial score,
 * so that typing 44 does not leave 4 saved.
 * @param {HTMLInputElement} field
 * @param {Question} question
 * @param {Student} student
 * @param {(value: string, isValid: boolean) => void} onChange
 */
export function bindScoreField(field, question, student, onChange) {
  field.value = student.cells[question.name];
  const initialScore = isValidScore(field.value, question) ? field.value : "";
  const validateField = () => {
    const isValid = !field.value.trim() || isValidScore(field.value, question);
    field.setAttribute("aria-invalid", String(!isValid));
    return isValid;
  };
  field.oninput = () => {
    const isValid = validateField();
    onChange(isValid ? field.value.trim() : initialScore, isValid);
  };
  field.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    field.value = initialScore;
    field.dispatchEvent(new Event("input"));
    field.select();
  };
  validateField();
}
