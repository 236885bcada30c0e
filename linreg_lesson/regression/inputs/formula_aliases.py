"""Replacement of a formula's column names, and of its cross-row expressions, by identifiers.

formulaic evaluates terms as Python, where a name may be a keyword, shadow a function, or collide
with another name once sanitised. It is therefore given only aliases.
"""

import ast
import keyword
import re
from collections.abc import Iterable
from functools import partial

import numpy as np
from formulaic.transforms import TRANSFORMS

# The evaluation context excludes the caller's variables, so a mistyped column is an error.
FORMULA_CONTEXT = {name: getattr(np, name) for name in ("sqrt", "log1p", "abs", "sin", "cos", "pi")}
FORMULA_CONTEXT["exp10"] = partial(np.power, 10.0)  # formulaic 1.2 computes x**10
RESERVED_NAMES = {*TRANSFORMS, *FORMULA_CONTEXT, *keyword.kwlist}
# Besides NumPy's ufuncs, the functions whose result in one row depends on that row alone.
ELEMENTWISE_NAMES = {*TRANSFORMS, *FORMULA_CONTEXT} - {"lag"} | set(
    re.findall(
        r"\w+",
        "where select clip round digitize vander column_stack astype between isin map replace "
        "eq ne lt le gt ge div mul sub str lower upper strip contains startswith endswith",
    )
)
ALIAS = re.compile(r"_alias\d+_")
NAME_OR_STRING = re.compile(
    r"""`(?P<quoted>[^`]*)` | \bQ\((?P<quote>["'])(?P<argument>.*?)(?P=quote)\)
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | (?<![\w.)\]`"'])(?P<word>\.*\w[\w.]*)(?P<call_or_keyword>\s*(?:\(|=(?!=)))?""",
    re.VERBOSE,
)


class Aliases:
    """Maps aliases to the `names` of columns, and to cross-row `expressions`, such as x.diff()."""

    def __init__(self, columns: Iterable[str]) -> None:
        self.columns = dict.fromkeys(columns)
        self.names: dict[str, str] = {}
        self.expressions: dict[str, str] = {}
        self._alias_by_source: dict[str, str] = {}

    def assign_alias(self, source: str, registry: dict[str, str]) -> str:
        """Return the alias of `source`, and record it in `registry`: `names` or `expressions`."""
        alias = self._alias_by_source.setdefault(source, f"_alias{len(self._alias_by_source)}_")
        registry[alias] = source
        return alias

    def replace_names(self, formula: str) -> str:
        """Return `formula` with an alias for each name that is not a function's, known or not."""
        return NAME_OR_STRING.sub(self._replace_name, formula)

    def _replace_name(self, match: re.Match[str]) -> str:
        if (name := match["quoted"] or match["argument"]) is not None:
            return self.assign_alias(name, self.names)
        if not match["word"] or re.fullmatch(r"[\d.][\d._]*([eE]\d*)?", match["word"]):
            return match[0]
        # In Petal.Length.mean(), the column is the longest dotted prefix that the table has.
        parts = match["word"].split(".")[: -1 if match["call_or_keyword"] else None]
        prefixes = [".".join(parts[:count]) for count in range(len(parts), 0, -1)]
        if parts[:1] in (["np"], ["contr"]) and match["word"] not in self.columns:
            return match[0]
        known_names = [prefix for prefix in prefixes if prefix in self.columns]
        if not known_names and (not parts or parts[0] in {*RESERVED_NAMES, "int", "float", "str"}):
            return match[0]
        name = (known_names or prefixes)[0]
        return self.assign_alias(name, self.names) + match[0].removeprefix(name)

    def replace_cross_row_expressions(self, code: str) -> str:
        """Return `code` with an alias for each outermost expression that is not elementwise."""
        assign_alias = partial(self.assign_alias, registry=self.expressions)

        class Transformer(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                if _is_elementwise(node) or not ALIAS.search(source := ast.unparse(node)):
                    return self.generic_visit(node)
                return ast.Name(assign_alias(source), ast.Load())

        return ast.unparse(Transformer().visit(ast.parse(code, mode="eval")))

    def restore_text(self, text: str) -> str:
        """Return `text`, a term's name or a message, with every alias replaced by its source."""
        text = ALIAS.sub(lambda match: self.expressions.get(match[0], match[0]), text)

        def restore_name(match: re.Match[str]) -> str:
            name = self.names.get(match[0], match[0])
            before, after = text[: match.start()][-1:], text[match.end() :][:1]
            return name if before in ":" and after in ":[" else quote_name(name)

        return ALIAS.sub(restore_name, text)


def quote_name(name: str) -> str:
    return name if all(map(str.isidentifier, name.split("."))) else f"`{name}`"


def _is_elementwise(node: ast.AST) -> bool:
    match node.func if isinstance(node, ast.Call) else node:
        case ast.Name(id=name) | ast.Attribute(attr=name) if not isinstance(node, ast.Name):
            ufunc = vars(np).get(name)
            return name in ELEMENTWISE_NAMES or (
                isinstance(ufunc, np.ufunc) and not ufunc.signature
            )
        case ast.Subscript(value=value):
            return isinstance(value, ast.Attribute) and value.attr == "str"
        case ast.BinOp(op=ast.MatMult()):
            return False
    return True
