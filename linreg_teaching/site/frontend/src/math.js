// Typesets formulas with KaTeX. If it fails to load or parse, a formula keeps its MathML.
import { createElement, queryElement, queryElements } from "./dom.js";

// A formula of fewer symbols than this is never broken across lines.
const MIN_BREAKABLE_LENGTH = 16;
const EQUATION_SEPARATOR = /\\qquad|,\s*\\quad/g;

/** @param {ParentNode} root */
export async function typesetMath(root) {
  const formulas = queryElements(".tex", root);
  if (!formulas.length) return;
  const katex = await import("katex").catch(() => null);
  if (!katex) return;
  for (const formula of formulas) {
    const rendered = createElement("span"),
      displayMode = formula.dataset.display === "block";
    try {
      const tex = formula.dataset.tex ?? "";
      katex.render(
        displayMode ? tex.replace(EQUATION_SEPARATOR, "$&\\allowbreak ") : tex,
        rendered,
        {
          displayMode,
          strict: false,
        },
      );
      if (displayMode) groupEquations(queryElement(".katex-html", rendered));
      formula.replaceChildren(...rendered.childNodes);
      if (displayMode) continue;
      formula.classList.toggle(
        "short",
        queryElement(".katex-html", formula).textContent.length < MIN_BREAKABLE_LENGTH,
      );
      attachPunctuation(formula);
    } catch {
      formula.classList.add("unparsed");
    }
  }
}

/** Moves the punctuation after `formula` into it, so that no line starts with it.
 * @param {HTMLElement} formula */
function attachPunctuation(formula) {
  const nextNode = (formula.closest(".math") ?? formula).nextSibling;
  if (!(nextNode instanceof Text)) return;
  const punctuation = nextNode.data.match(/^[.,;:?!)”]+/)?.[0];
  if (!punctuation) return;
  nextNode.deleteData(0, punctuation.length);
  // The HTML copy is displayed, and the MathML copy is for screen readers.
  queryElement(".katex-html > :last-child", formula).append(
    createElement("span", { className: "marks" }, punctuation),
  );
  queryElement(".katex-mathml", formula).append(punctuation);
}

/** Nests the children of `line` so that it wraps between equations first, then at relation
 * signs, and only then inside an expression.
 * @param {HTMLElement} line */
function groupEquations(line) {
  if (line.querySelector(":scope > :is(.katex-newline, .katex-tag)")) return;
  const equations = [createElement("span", {}, createElement("span"))];
  for (const child of [...line.children]) {
    equations.at(-1)?.lastElementChild?.append(child);
    const gap = child.querySelector(":scope > .allowbreak")?.previousElementSibling;
    if (gap?.matches(".mspace")) {
      gap.remove();
      equations.push(createElement("span", {}, createElement("span")));
    } else if (
      /^[=≈≤≥⟺]$/.test([...child.querySelectorAll(":scope > .mrel")].at(-1)?.textContent ?? "")
    ) {
      equations.at(-1)?.append(createElement("span"));
    }
  }
  line.replaceChildren(...equations);
  line.classList.add("side-by-side");
}
