"""Convert otter's test files to the `HiddenTest` objects that the worker runs."""

import ast

lazy from otter.test_files.exception_test import ExceptionTestFile

from ..assignment import HiddenTest


def read_tests(source: str) -> list[HiddenTest]:
    file = ExceptionTestFile.from_string(source)
    functions = {f.name: f for f in ast.parse(source).body if isinstance(f, ast.FunctionDef)}
    tests = []
    for case in file.test_cases:
        function = functions[case.body.test_func.__name__]
        function.decorator_list = []
        tests.append(HiddenTest(file.name, ast.unparse(function), case.points, file.all_or_nothing))
    return tests
