"""How a test ended, and the words for an exception."""

from __future__ import annotations

import os
import traceback
from typing import NamedTuple

# The most frames that are shown: the first, which is the test's own, and the last ones.
FRAMES = 4


class Result(NamedTuple):
    status: str
    message: str = ""


PASSED = Result("passed")


def of_error(error: BaseException, is_assertion: bool = False) -> Result:
    """Shows only the frames of tests and of the submission, as the frameworks themselves do."""
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    frames = [(code, line) for code, line in frames if "/run/work/" in os.path.abspath(code.co_filename)]
    del frames[1 : -(FRAMES - 1)]
    lines = traceback.format_list([(code.co_filename, line, code.co_name, None) for code, line in frames])
    lines += traceback.format_exception_only(type(error), error)
    return Result("failed" if is_assertion or isinstance(error, AssertionError) else "error", "".join(lines))


def worst(results: list[Result]) -> Result:
    """The first that is not a pass. A test with no result has not run."""
    failures = [result for result in results if result.status in ("failed", "error")]
    others = [result for result in results if result != PASSED]
    return (failures or others or results or [Result("absent")])[0]
