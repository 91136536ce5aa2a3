"""Finds and runs the tests of `pytest`, as a plugin that takes over its main loop."""

from __future__ import annotations

import importlib
import os
import sys
import unittest.mock  # noqa: F401 (It is slow to load, and a warm interpreter loads it once.)
from collections.abc import Callable, Generator
from typing import Any

import pytest
from _pytest.config import default_plugins

from .result import PASSED, Result, of_error, worst
from .session import ROOT, Case, Session

# These only write reports and caches, or serve a person at a terminal.
UNUSED = ["cacheprovider", "stepwise", "junitxml", "pastebin", "faulthandler", "doctest", "setuponly", "setupplan"]
OPTIONS = ["-q", "--capture=no", "--tb=native", "--color=no", "-o", "addopts=", *(f"-pno:{name}" for name in UNUSED)]

# Which plugins a machine happens to have must not change a grade.
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
for plugin in default_plugins:
    importlib.import_module("_pytest." + plugin)
importlib.import_module("pdb")


class Plugin:
    session: Session

    def __init__(self) -> None:
        self.results: list[Result] = []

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

    def run(self, items: list[pytest.Item]) -> Result:
        for at, item in enumerate(items, 1):
            self.results.clear()
            item.ihook.pytest_runtest_protocol(item=item, nextitem=items[at] if at < len(items) else None)
        return worst(self.results)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        cases = []
        for item in session.items:
            owner = ".".join(node.name for node in item.listchain() if isinstance(node, pytest.Class))
            function, _, label = item.name.partition("[")
            code = getattr(item, "function", None)
            cases.append(Case(owner, function, label.removesuffix("]"), code, item))
        self.session.serve(cases, self.run)


class SettingsFirst(Plugin):
    """The run's files are there before pytest starts, so it reads the staff's settings."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        self.session.begin_loading()

    def pytest_sessionstart(self) -> None:
        # By now pytest has taken the earlier streams for its own report.
        self.session.capture_output()


class StartedFirst(Plugin):
    """Without such settings, pytest starts once for all runs."""

    def __init__(self, next_session: Callable[[], Session]) -> None:
        super().__init__()
        self.next_session = next_session

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        self.session = self.next_session()
        session.config.args = [os.path.join(ROOT, self.session.file)]
        self.session.begin_loading()


def serve(next_session: Callable[[], Session]) -> None:
    arguments = [*OPTIONS, "--rootdir", ROOT, "--confcutdir", ROOT]
    plugin: Plugin
    if "plain" in sys.argv:
        plugin = StartedFirst(next_session)
        os.chdir(ROOT)
    else:
        plugin = SettingsFirst()
        plugin.session = next_session()
        arguments.append(plugin.session.file)
    try:
        pytest.main([*arguments, "-o", "python_files=*[Tt]est*.py"], plugins=[plugin])
    except BaseException as error:
        plugin.session.fail_to_load(of_error(error))
    # It ended before its main loop, as when a `conftest.py` cannot import the submission.
    session = plugin.session
    session.fail_to_load(Result("error", session.stderr.getvalue() + session.stdout.getvalue()))
