"""Loads a framework, and then serves one request.

Its arguments are the framework, the folder of `startup.py`, and `plain` if no file changes how pytest starts. Up to
`next_session` it holds nothing of a submission or a test, so one interpreter can fork for a whole class.
"""

import importlib
import os
import runpy
import sys

from judge_driver.session import Session

name, startup = sys.argv[1:3]


def next_session() -> Session:
    """Returns once for each run."""
    os.environ["PYTHONPATH"] = startup
    sys.path.insert(0, startup)
    runpy.run_path(os.path.join(startup, "sitecustomize.py"))
    return Session()


framework = importlib.import_module("judge_driver.with_" + name)
del sys.path[0]
framework.serve(next_session)
