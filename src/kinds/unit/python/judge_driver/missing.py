"""Lets a file of tests load although the submission lacks a name that it imports.

While the file loads, such a name is given a placeholder. A test that mentions or uses one fails, whatever it catches.
"""

from __future__ import annotations

import ast
import contextlib
import dis
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType

from .result import Result

# `hasattr` and `getattr` are calls, so they still tell the truth.
LOOKUPS = {dis.opmap.get(name) for name in ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD")}
OPERATORS = "eq ne lt le gt ge bool len iter contains getitem setitem str int float index neg enter instancecheck"
ARITHMETIC = "add sub mul truediv floordiv mod pow"

submitted: set[str] = set()
watched: list[ModuleType] = []
used: list[Placeholder] = []
is_loading = False


class Placeholder:
    def __init__(self, complaint: str) -> None:
        self._complaint = complaint

    def _use(self, *arguments: object, **keywords: object) -> Placeholder:
        if is_loading:
            return self
        used.append(self)
        raise ImportError(self._complaint)

    __call__ = _use

    def __getattr__(self, name: str) -> Placeholder:
        # Frameworks look for their own marks on everything in a file.
        if is_loading and (name.startswith(("_", "pytest")) or not is_looked_up_by_test()):
            raise AttributeError(name)
        return self._use()

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (type("Missing", (), {"__new__": self._use}),)


for operator in OPERATORS.split() + ARITHMETIC.split() + ["r" + name for name in ARITHMETIC.split()]:
    setattr(Placeholder, f"__{operator}__", Placeholder._use)


def is_looked_up_by_test() -> bool:
    """Whether the caller, a `__getattr__`, was reached from the text of one of the staff's files."""
    frame = sys._getframe(2)
    path = frame.f_code.co_filename
    return "/run/work/" in path and path not in submitted and frame.f_code.co_code[frame.f_lasti] in LOOKUPS


def has_fallback() -> bool:
    """Whether the caller was reached from inside a `try`, as where tests allow either of two names."""
    frame = sys._getframe(2)
    with open(frame.f_code.co_filename, "rb") as file:
        tries = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Try) and node.handlers]
    return any(node.lineno <= frame.f_lineno < node.handlers[0].lineno for node in tries)


class WatchedModule(ModuleType):
    def __getattr__(self, name: str) -> Placeholder:
        if name.startswith("__") or not is_looked_up_by_test() or has_fallback():
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return Placeholder(f"{os.path.basename(self.__file__ or '')} does not define `{name}`")


def go_on_after(error: BaseException, module: ModuleType, path: str) -> None:
    """Runs the rest of a file whose try-out has asked for input."""
    line = next(line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path)
    with open(path, "rb") as file:
        rest = [statement for statement in ast.parse(file.read()).body if statement.lineno > line]
    for statement in rest:
        with contextlib.suppress(EOFError, NameError):
            exec(compile(ast.Module([statement], []), path, "exec"), vars(module))


class WatchingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        try:
            super().exec_module(module)
        except (EOFError, SystemExit) as error:
            if not is_loading:
                raise
            if isinstance(error, EOFError):
                with contextlib.suppress(SystemExit):
                    go_on_after(error, module, self.path)
        if is_loading and type(module) is ModuleType:
            module.__class__ = WatchedModule
            watched.append(module)


class Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin not in submitted:
            return None
        spec.loader = WatchingLoader(name, spec.origin)
        return spec


def watch(root: str, names: list[str]) -> None:
    global is_loading
    is_loading = True
    submitted.update(os.path.join(root, name) for name in names)
    sys.meta_path.insert(0, Finder)


def stop_watching() -> None:
    global is_loading
    is_loading = False
    sys.meta_path.remove(Finder)
    for module in watched:
        module.__class__ = ModuleType


def is_submitted(function: object) -> bool:
    """`from stack import *` also brings in the tests that the submission has for itself."""
    return getattr(getattr(function, "__code__", None), "co_filename", None) in submitted


def names_in(code: CodeType) -> list[str]:
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    return names + [name for inner in code.co_consts if isinstance(inner, CodeType) for name in names_in(inner)]


def mentioned_by(function: object) -> list[Placeholder]:
    function = inspect.unwrap(function) if callable(function) else None
    scope = getattr(function, "__globals__", {})
    placeholders = {name: value for name, value in scope.items() if type(value) is Placeholder}
    if not placeholders:
        return []
    return [placeholders[name] for name in names_in(function.__code__) if name in placeholders]  # type: ignore[union-attr]


def checked(function: object, run: Callable[[], Result]) -> Result:
    used.extend(mentioned_by(function))
    if not used:
        result = run()
    return Result("error", "ImportError: " + used[0]._complaint) if used else result
