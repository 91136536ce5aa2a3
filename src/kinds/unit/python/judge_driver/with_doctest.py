"""Finds and runs the tests of `doctest`: a text file is one test, and so is each docstring."""

from __future__ import annotations

import ast
import doctest
import os
from collections.abc import Callable, Iterator

from .modules import import_file
from .result import PASSED, Result, of_error
from .session import Case, Session

# How the name of a staff copy of a submitted file ends. Only its docstrings are used.
COPY = ".docstrings"


def docstrings(node: ast.AST, path: list[str]) -> Iterator[tuple[str, str, int]]:
    """Each with the name of what it describes, and its line."""
    if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
        if text := ast.get_docstring(node, clean=False):
            yield ".".join(path), text, node.body[0].lineno - 1
        for child in node.body:
            yield from docstrings(child, [*path, getattr(child, "name", "")])


def find(session: Session) -> list[doctest.DocTest]:
    shown = session.file.removesuffix(COPY)
    name = os.path.basename(shown)
    own = [path for path in session.own if path.endswith(".py")]
    scope: dict[str, object] = {}
    # The file that the docstrings are from comes last, so that its names count.
    for path in sorted(own, key=lambda path: os.path.basename(path) == name):
        scope.update(vars(import_file(path)))
    if session.file.endswith(".py"):
        scope.update(vars(import_file(session.file)))
    with open(session.file, encoding="utf-8") as file:
        text = file.read()
    parts = docstrings(ast.parse(text), []) if name.endswith(".py") else [("", text, 0)]
    parser = doctest.DocTestParser()
    stem = os.path.splitext(name)[0]
    tests = [parser.get_doctest(text, scope, title or stem, shown, line) for title, text, line in parts]
    return [test for test in tests if test.examples]


def run(tests: list[doctest.DocTest]) -> Result:
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.FAIL_FAST)
    for test in tests:
        said: list[str] = []
        failed, _ = runner.run(test, out=said.append)
    if failed:
        lines = "".join(said).lstrip("*\n").splitlines(keepends=True)
        return Result("failed", "".join(line for line in lines if doctest.__file__ not in line))
    is_skipped = all(example.options.get(doctest.SKIP) for example in test.examples)
    return Result("skipped") if is_skipped else PASSED


def serve(next_session: Callable[[], Session]) -> None:
    session = next_session()
    session.begin_loading()
    try:
        tests = find(session)
    except BaseException as error:
        session.fail_to_load(of_error(error))
    cases = []
    for test in tests:
        owner, _, function = test.name.rpartition(".")
        cases.append(Case(owner, function, "", None, test))
    session.serve(cases, run)
