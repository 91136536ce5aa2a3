"""Imports a file of the working folder."""

import importlib
import os
from types import ModuleType


def import_file(path: str) -> ModuleType:
    """As a part of its package, if it is in one."""
    folder, name = os.path.split(path.removesuffix(".py"))
    is_in_package = os.path.exists(os.path.join(folder, "__init__.py"))
    return importlib.import_module(path.removesuffix(".py").replace("/", ".") if is_in_package else name)
