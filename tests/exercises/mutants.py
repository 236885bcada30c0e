"""Mutation operators for solutions: swapped arguments, other operators and names, and ±1."""

import ast
from copy import deepcopy
from itertools import permutations

import numpy as np

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.Pow],
    ast.Div: [ast.Mult, ast.Sub],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
}
REVERSED_COMPARISONS = {
    ast.Lt: ast.Gt,
    ast.LtE: ast.GtE,
    ast.Gt: ast.Lt,
    ast.GtE: ast.LtE,
    ast.Eq: ast.NotEq,
}


def parse_expression(text):
    return ast.parse(text, mode="eval").body


def generate_replacements(node, names, scalars):
    """Yield the AST nodes that can replace `node`."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (left, right, ast.BinOp(right, op, left))
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(ast.USub(), operand) | ast.Call(ast.Name("abs"), [operand]):
            yield operand
        case ast.Compare(left, [op], right) if type(op) in REVERSED_COMPARISONS:
            yield ast.Compare(left, [REVERSED_COMPARISONS[type(op)]()], right)
        case ast.Constant(int() | float() as value) if type(value) is not bool and value < 500:
            # For a larger constant, ±1 is within the tolerance for a rounded answer.
            yield from (parse_expression(f"({value + 1})"), parse_expression(f"({value - 1})"))
        case ast.Call(ast.Name("len")):
            yield from (parse_expression(f"{ast.unparse(node)} {sign} 1") for sign in "+-")
        case ast.Call(function, [first, second, *rest], keywords):
            yield ast.Call(function, [second, first, *rest], keywords)
        case ast.Name(name, ast.Load()) if name in names:
            yield from (parse_expression(other) for other in names if other != name)
            if name in scalars:
                yield from (parse_expression(f"{name} {sign} 1") for sign in "+-")
                yield from (parse_expression(f"{a} - {b}") for a, b in permutations(scalars, 2))


def generate_mutants(exercise):
    """Yield (mutated definition, description of the mutation) pairs."""
    _, definition = exercise.parse_solution()
    definition.decorator_list = []
    names = [argument.arg for argument in definition.args.args]
    case = next(iter(exercise.cases()))
    scalars = [name for name, value in zip(names, case, strict=True) if np.isscalar(value)]
    nodes = [node for statement in definition.body for node in ast.walk(statement)]
    for node in nodes:
        for replacement in generate_replacements(node, names, scalars):
            # Seeding deepcopy's memo substitutes `replacement` for `node`.
            yield (
                deepcopy(definition, {id(node): replacement}),
                f"{ast.unparse(node)} → {ast.unparse(replacement)}",
            )


def perturb_case(case, rng):
    """Return `case` with small random changes, to remove numerical coincidences."""

    def perturb_value(value):
        if isinstance(value, int):
            return value + rng.randint(3)
        is_floats = isinstance(value, np.ndarray) and value.dtype.kind == "f"
        if is_floats and value.ndim == 1 and len(set(value)) == len(value):
            return value + 0.02 * value.std() * rng.normal(size=value.shape)
        return value * rng.uniform(0.9, 1) if isinstance(value, float) else value

    return tuple(map(perturb_value, case))
