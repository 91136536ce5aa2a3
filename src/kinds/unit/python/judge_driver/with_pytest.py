"""Finds and runs the tests of `pytest`, as a plugin that takes over its main loop."""

from __future__ import annotations

import functools
import importlib
import os
import unittest.mock  # noqa: F401 (It is slow to load, and a warm interpreter loads it once.)
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.config import default_plugins

from .result import PASSED, Result, of_error, worst
from .session import Case, Session

# These only write reports and caches, or serve a person at a terminal.
UNUSED = ["cacheprovider", "stepwise", "junitxml", "pastebin", "faulthandler", "doctest", "setuponly", "setupplan"]
OPTIONS = ["-q", "--capture=no", "--tb=native", "--color=no", "-o", "addopts=", *(f"-pno:{name}" for name in UNUSED)]

# Which plugins a machine happens to have must not change a grade.
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
for plugin in default_plugins:
    importlib.import_module("_pytest." + plugin)
importlib.import_module("pdb")


class Plugin:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.results: list[Result] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        self.session.begin_loading()

    def pytest_sessionstart(self) -> None:
        # By now pytest has taken the earlier streams for its own report.
        self.session.capture_output()

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[object]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            self.session.fail_to_load(of_error(error.__cause__ or error))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[object]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed and call.excinfo and not call.excinfo.errisinstance(pytest.FixtureLookupError):
            error = call.excinfo.value
            self.results.append(of_error(error, isinstance(error, pytest.fail.Exception)))
        elif report.failed:
            self.results.append(Result("failed", str(report.longrepr)))
        elif report.skipped:
            self.results.append(Result("skipped"))
        elif report.when == "call":
            self.results.append(PASSED)

    def run(self, item: pytest.Item) -> Result:
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return worst(self.results)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        cases = []
        for item in session.items:
            owner = ".".join(node.name for node in item.listchain() if isinstance(node, pytest.Class))
            function, _, label = item.name.partition("[")
            code = getattr(item, "function", None)
            cases.append(Case(owner, function, label.removesuffix("]"), code, functools.partial(self.run, item)))
        self.session.serve(cases)


def serve(session: Session) -> None:
    arguments = [*OPTIONS, "--rootdir", session.root, "--confcutdir", session.root, session.file]
    try:
        pytest.main(arguments, plugins=[Plugin(session)])
    except BaseException as error:
        session.fail_to_load(of_error(error))
    # It ended before its main loop, as when a `conftest.py` cannot import the submission.
    session.fail_to_load(Result("error", session.stderr.getvalue() + session.stdout.getvalue()))
