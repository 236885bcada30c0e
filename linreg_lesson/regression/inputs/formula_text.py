"""Parsing of a formula, and rejection of operators that resemble arithmetic but combine terms."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate
from typing import Any

from formulaic import Formula
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.algos import tokenize

from ..base import FitError
from .formula_aliases import RESERVED_NAMES, Aliases
from .limits import MAX_PREDICTORS, check_formula_size
from .naming import describe_unknown_column

# Bounds on formulaic's parsing time, which is quadratic in tokens and exponential in powers.
MAX_TOKENS = 10 * MAX_PREDICTORS
MAX_TERM_PRODUCTS = 100_000


class ParsedFormula:
    """The `terms` of a formula, a formulaic Formula that refers to columns by `aliases`."""

    def __init__(self, text: str, columns: Iterable[str]) -> None:
        self.aliases = Aliases(columns)
        self._text = self.aliases.replace_names(text)
        try:
            self._check_tokens()
            self.terms = self._parse_terms()
        except (FormulaicError, SyntaxError) as error:
            cause = self.aliases.restore_text(summarize_error(error))
            raise FitError(
                f"The formula cannot be read. {cause} Put a column name that has spaces or signs "
                "between backticks, like `body mass`, and a chain of methods inside I()."
            ) from None
        check_formula_size(sum(term != "1" for term in self.terms.rhs))
        lookups = [token.token for token in self._operands if token.kind.value == "name"]
        self._check_names(map(self.aliases.restore_text, lookups))

    def _check_names(self, lookups: Iterable[str] = ()) -> None:
        for name in (*self.aliases.names.values(), *lookups):
            if name not in self.aliases.columns:
                raise FitError(describe_unknown_column(name, self.aliases.columns))

    def check_nesting(self, categorical_factors: Collection[str]) -> None:
        """Reject a/b, which means a + a:b, unless a or b is in `categorical_factors`."""
        for index in self._slash_indices:
            before = [token.token for token in self._operands if token.source_start < index]
            after = [token.token for token in self._operands if token.source_start > index]
            if not any(factor in categorical_factors for factor in before[-1:] + after[:1]):
                raise self._build_arithmetic_error(index)

    def _check_tokens(self) -> None:
        """Require one response, and allow a number only as an intercept (0 or 1) or an exponent."""
        tokens = list(tokenize(self._text))
        if len(tokens) > MAX_TOKENS:
            check_formula_size(len(tokens) // 2)
        texts = [token.token for token in tokens]
        tilde_indices = [index for index, text in enumerate(texts) if text.startswith("~")]
        if len(tilde_indices) != 1 or tilde_indices == [0]:
            raise FitError('A formula has one ~, with the response before it: "y ~ x".')
        if tilde_indices != [1] or tokens[0].kind.value not in ("name", "python"):
            raise FitError(
                "One response goes before the ~. Put arithmetic inside I(), like I(a - b), and a "
                "name with spaces between backticks, like `body mass`."
            )
        if "|" in texts:
            raise FitError("A formula here has no | in it. Join its predictors with +.")
        depths = list(accumulate((text == "(") - (text == ")") for text in texts))
        starts = [(t.token[0], t.source_start, d) for t, d in zip(tokens, depths, strict=True)]
        self._slash_indices = [start for symbol, start, _ in starts if symbol == "/"]
        self._plus_indices = [start for symbol, start, d in starts if symbol in "~+" and not d]
        self._has_dot = "." in texts
        for index, text in enumerate(texts[2:], 2):
            operators = texts[index - 1] + "".join(texts[index + 1 : index + 2])
            is_intercept = text in ("0", "1") and not depths[index] and set(operators) <= set("~+-")
            is_exponent = text.isdecimal() and int(text) and texts[index - 1] in ("**", "^")
            if re.fullmatch(r"[\d.]*\d[\d.e]*", text) and not (is_intercept or is_exponent):
                raise self._build_arithmetic_error(tokens[index].source_start)

    def _parse_terms(self) -> Any:
        aliases, parser = self.aliases, DefaultFormulaParser()
        context: dict[str, Any] = {}
        tokens = list(parser.get_tokens_from_formula(self._text, context=context))
        context["__formulaic_variables_available__"] = [
            alias
            for name in (aliases.columns if self._has_dot else ())
            if (alias := aliases.assign_alias(name, aliases.names)) not in tokens[0].token
        ]
        self._operands = [token for token in tokens if token.kind.value in ("name", "python")]
        for token in self._operands:
            if token.kind.value == "python":
                token.token = aliases.replace_cross_row_expressions(token.token)
        nodes = list(_iter_nodes(parser.get_ast_from_tokens(tokens, context=context)))
        for node in reversed(nodes):  # Operands first: each is bounded before it is expanded.
            if len(getattr(node, "args", ())) == 2 and node.operator.symbol not in "~+":
                self._check_operator(node, context)
        terms = parser.get_terms_from_ast(nodes[0], context=context)
        return Formula(lhs=list(terms.lhs), rhs=list(terms.rhs))

    def _check_operator(self, node: Any, context: dict[str, Any]) -> None:
        """Reject an operator that has no effect on the terms, as in x**2, x*x and x - z."""
        left, right = (arg.to_terms(context=context) for arg in node.args)
        left_operands, right_operands = (
            {token for token in _iter_nodes(arg) if not hasattr(token, "args")} for arg in node.args
        )
        if node.operator.symbol == "-":
            is_arithmetic = node.args[1] != "1" and not left & right
        else:
            check_formula_size(max(len(left), len(right)))
            is_arithmetic = bool(left_operands & right_operands)
        if node.operator.symbol in ("**", "^"):
            is_arithmetic = len(left) < 2 or not (exponent := str(node.args[1])).isdecimal()
            if not is_arithmetic and len(left) ** min(int(exponent), 20) > MAX_TERM_PRODUCTS:
                raise FitError(
                    f"{len(left)} terms to the power {exponent} make over {MAX_TERM_PRODUCTS:,} "
                    "products, which is the limit. Lower the power, or write the interactions out."
                )
        if is_arithmetic:
            tokens = right_operands or left_operands
            raise self._build_arithmetic_error(max((t.source_start for t in tokens), default=0))

    def _build_arithmetic_error(self, index: int) -> FitError:
        """Return the error for the summand that contains the character at `index`."""
        self._check_names()  # dose/kg may be a column's name that lacks its backticks.
        start = max((i for i in self._plus_indices if i < index), default=self._plus_indices[0])
        end = min((i for i in self._plus_indices if i > max(index, start)), default=None)
        summand = re.sub(r"\s-\s*1$", "", self._text[start + 1 : end].strip())
        return FitError(
            self.aliases.restore_text(
                f"In a formula, operators combine terms, so {summand} is not arithmetic. "
                f"Write arithmetic inside I(), like I({summand.replace('^', '**')})."
            )
        )


def _iter_nodes(root: Any) -> Iterator[Any]:
    """Yield the operators and tokens of a formulaic syntax tree, parents first."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += getattr(node, "args", ())


def summarize_error(error: BaseException) -> str:
    return str(error).partition("\n")[0].replace("`", "'").rstrip(".") + "."


def to_formula_names(columns: Iterable[str]) -> dict[str, str]:
    """Map each of `columns` to a unique identifier, since backticks cannot quote every name.

    A formula is evaluated as code. The caller must rename the table's columns with the mapping.
    """
    names: dict[str, str] = {}
    for column in columns:
        name = "_".join(re.findall(r"\w+", unicodedata.normalize("NFKC", column)))
        name = name if name.isidentifier() else f"x_{re.sub('[^A-Za-z0-9_]', '', name)}"
        while name in RESERVED_NAMES or name in names.values():
            name += "_"
        names[column] = name
    return names
