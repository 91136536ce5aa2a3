"""Loads a framework, and then serves one request. Its arguments are the framework and the folder of `startup.py`.

Up to `stay_warm` it holds nothing of a submission or a test, so one interpreter can fork for a whole class.
"""

import importlib
import os
import runpy
import sys

from judge_driver import session


def stay_warm(folder: str) -> None:
    """Returns once for each run."""
    os.environ["PYTHONPATH"] = folder
    sys.path.insert(0, folder)
    runpy.run_path(os.path.join(folder, "sitecustomize.py"))


framework = importlib.import_module("judge_driver.with_" + sys.argv[1])
del sys.path[0]
stay_warm(sys.argv[2])
framework.serve(session.Session())
os._exit(0)
