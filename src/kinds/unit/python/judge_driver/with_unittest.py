"""Finds and runs the tests of `unittest`."""

from __future__ import annotations

import functools
import unittest
import unittest.mock  # noqa: F401 (It is slow to load, and a warm interpreter loads it once.)
from collections.abc import Callable, Iterator
from typing import Any

from .modules import import_file
from .result import PASSED, Result, of_error, worst
from .session import Case, Session


class Recorder(unittest.TestResult):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.results: list[Result] = []

    def startTest(self, test: unittest.TestCase) -> None:
        self.results.clear()
        # As with `--buffer`, a test does not see what `setUpClass` printed.
        self.session.stdout.clear()
        self.session.stderr.clear()

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.results.append(PASSED)

    def addError(self, test: unittest.TestCase, err: tuple[Any, ...]) -> None:
        self.results.append(of_error(err[1]))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: tuple[Any, ...] | None) -> None:
        if err:
            status, message = of_error(err[1])
            self.results.append(Result(status, f"{subtest}\n{message}"))

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.results.append(Result("skipped"))

    def addExpectedFailure(self, test: unittest.TestCase, err: object) -> None:
        self.results.append(Result("skipped"))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.results.append(Result("failed", "it was expected to fail"))


def flatten(suite: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    else:
        for part in suite:
            yield from flatten(part)


def run(session: Session, tests: list[unittest.TestCase]) -> Result:
    recorder = Recorder(session)
    # A suite also sets up the tests' classes and module.
    unittest.TestSuite(tests).run(recorder)
    return worst(recorder.results)


def serve(next_session: Callable[[], Session]) -> None:
    session = next_session()
    session.begin_loading()
    try:
        tests = list(flatten(unittest.TestLoader().loadTestsFromModule(import_file(session.file))))
    except unittest.SkipTest:
        session.fail_to_load(Result("skipped"))
    except BaseException as error:
        session.fail_to_load(of_error(error))
    cases = []
    for test in tests:
        name = test._testMethodName
        cases.append(Case(type(test).__name__, name, "", getattr(test, name), test))
    session.serve(cases, functools.partial(run, session))
