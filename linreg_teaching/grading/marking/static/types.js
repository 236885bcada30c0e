/**
 * The JSON that view.py sends.
 *
 * @typedef {{name: string, points: number, written: boolean, prompt: string, guide: string,
 *   score_pattern: string, attachments: Record<string, string>}} Question
 * @typedef {{name: string, questions: Question[], is_legacy: boolean,
 *   lab_bundle: string}} Assignment
 * @typedef {{key: string, name: string, file: string, late: string, is_counted: boolean,
 *   open_issues: string[], flags: string[], errors: string[], comments: Record<string, string[]>,
 *   has_sender: boolean, cells: Record<string, string>,
 *   other_files: {key: string, file: string}[]}} Student
 * @typedef {{kind: string, source: string, pictures: string[], printed: string,
 *   attachments: Record<string, string>}} Cell
 * @typedef {{answers: Record<string, Cell[]>, cells: Cell[], figures: Record<string, string>,
 *   legacy_html: Record<string, string> | null}} Submission
 */
export {};
