"""Evaluates a lesson's LaTeX, so that a test checks the formula that the student reads.

SymPy's parser has no sums over arrays, bars, expectations or transposes, which the lessons need.
"""

import re
from types import FunctionType, MethodType

import numpy as np

LAYOUT_PATTERN = re.compile(
    r"\\(?:[bB]igg?[lr]?|left|right|boxed|underbrace|displaystyle)(?![a-zA-Z])"
    r"|\\[,;! ]|_\{\\text\{[^}]*\}[^{}]*\}|[,.]\s*$"
)
UPRIGHT_PATTERN = re.compile(r"\\(?:mathrm|operatorname)\{([^{}]*)\}")
CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|"}
PRODUCT_TERMINATORS = {"+", "-", "=", ",", ")", "]", "}", r"\qquad", None}
REDUCTIONS = {r"\sum": np.sum, r"\prod": np.prod}
UNARY_COMMANDS = {r"\bar": np.mean, r"\overline": np.mean, r"\sqrt": np.sqrt}
FUNCTIONS = {
    r"\log": np.log,
    r"\exp": np.exp,
    r"\sin": np.sin,
    r"\cos": np.cos,
    r"\mathrm{E}": np.mean,
    r"\operatorname{Var}": np.var,
    r"\operatorname{SD}": np.std,
    r"\operatorname{Cov}": lambda a, b: np.cov(a, b, ddof=0)[0, 1],
}


def tokenize_latex(latex):
    return re.findall(
        r"\\[a-zA-Z]+|\S", LAYOUT_PATTERN.sub(" ", UPRIGHT_PATTERN.sub(r" \1", latex))
    )


def multiply_values(a, b):
    is_matrix_product = 2 in (np.ndim(a), np.ndim(b)) and np.ndim(a) and np.ndim(b)
    return a @ b if is_matrix_product else a * b


class LatexEvaluator:
    """A recursive-descent evaluator of `latex`.

    `symbols` maps LaTeX fragments to numbers, arrays or functions. The longest match is used.
    """

    def __init__(self, latex, symbols):
        self.tokens = tokenize_latex(latex)
        functions = {name: (lambda *a, f=f: f(*a)) for name, f in FUNCTIONS.items()}
        definitions = [*symbols.items(), *functions.items(), (r"\pi", np.pi)]
        self.symbols = sorted(
            ((tokenize_latex(k), v) for k, v in definitions), key=lambda s: -len(s[0])
        )
        self.abs_depth = 0

    def peek_token(self):
        return self.tokens[0] if self.tokens else None

    def accept_token(self, *expected):
        return self.tokens.pop(0) if self.peek_token() in expected else None

    def parse_equations(self):
        """Return the values of the sides of each equation. `,` or `\\qquad` separates equations."""
        equations = []
        while self.tokens:
            equations.append([self.sum()])
            while self.accept_token("="):
                equations[-1].append(self.sum())
            assert self.peek_token() in (",", r"\qquad", None), (
                f"cannot parse {' '.join(self.tokens)}"
            )
            while self.accept_token(",", r"\qquad"):
                pass
        return equations

    def sum(self):
        total = 0 if self.peek_token() == "-" else self.parse_product()
        while sign := self.accept_token("+", "-"):
            total = total + self.parse_product() if sign == "+" else total - self.parse_product()
        return total

    def parse_product(self):
        value = self.parse_power()
        while self.peek_token() not in PRODUCT_TERMINATORS and not (
            self.abs_depth and self.peek_token() == "|"
        ):
            if self.accept_token("/"):
                value = value / self.parse_power()
            else:
                self.accept_token(r"\cdot", r"\times")
                value = multiply_values(value, self.parse_power())
        return value

    def parse_power(self):
        value = self.parse_atom()
        while self.accept_token("^"):
            if self.accept_token(r"\top"):
                value = np.atleast_2d(value) if np.ndim(value) == 1 else value.T
            elif np.ndim(value) == 2:
                value = np.linalg.matrix_power(value, int(self.parse_argument()))
            else:
                value = value ** self.parse_argument()
        return value

    def parse_argument(self):
        return float(self.tokens.pop(0)) if self.peek_token().isdigit() else self.parse_atom()

    def parse_brackets(self):
        opening = self.tokens.pop(0)
        self.abs_depth += opening == "|"
        values = [self.sum()]
        while self.accept_token(","):
            values.append(self.sum())
        self.abs_depth -= opening == "|"
        assert self.accept_token(CLOSING_BRACKETS[opening]), f"cannot parse {' '.join(self.tokens)}"
        return [np.abs(values[0])] if opening == "|" else values

    def parse_atom(self):
        for symbol_tokens, value in self.symbols:
            if self.tokens[: len(symbol_tokens)] == symbol_tokens:
                del self.tokens[: len(symbol_tokens)]
                if not isinstance(value, FunctionType | MethodType):
                    return value
                return (
                    value(*self.parse_brackets())
                    if self.peek_token() in CLOSING_BRACKETS
                    else value(self.parse_power())
                )
        if self.peek_token() in CLOSING_BRACKETS:
            (value,) = self.parse_brackets()
            return value
        if self.accept_token(r"\frac", r"\tfrac", r"\dfrac"):
            return self.parse_argument() / self.parse_argument()
        if name := self.accept_token(*UNARY_COMMANDS):
            return UNARY_COMMANDS[name](self.parse_argument())
        if name := self.accept_token(*REDUCTIONS):
            while self.accept_token("_", "^"):  # skip the limits: reduce the whole array
                del self.tokens[: self.tokens.index("}") + 1 if self.peek_token() == "{" else 1]
            return REDUCTIONS[name](self.parse_product())
        digits = ""
        while digit := self.accept_token(*"0123456789."):
            digits += digit
        assert digits, f"undefined symbol at the start of: {' '.join(self.tokens)}"
        return float(digits)
