"""One request: its files, its reports, and a process for each of its tests."""

from __future__ import annotations

import contextlib
import importlib.util
import io
import marshal
import mmap
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple, NoReturn

from . import missing
from .result import Result, of_error

# The most characters of a message or an output that are reported.
EXCERPT = 4000
TICK = 0.01
DESCRIPTORS = 64

# Writing only beneath a folder that is already there, and setting no times, keeps the interpreter warm.
ROOT = os.path.abspath("run/work")
TEMP = os.path.abspath("run/temp")


class Case(NamedTuple):
    """A test, as its framework found it."""

    owner: str
    function: str
    # What tells it from the function's other cases, if there are any.
    label: str
    # The function itself, if it is one.
    code: object
    # What the framework runs.
    test: Any


# Runs some tests in order, and gives the result of the last.
Run = Callable[[list[Any]], Result]


def read_list(stream: BinaryIO) -> list[bytes]:
    return [stream.read(int(stream.readline())) for _ in range(int(stream.readline()))]


class BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int, on_full: Callable[[], None]) -> None:
        super().__init__()
        self.room = limit
        self.on_full = on_full

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.room -= len(data)
        if self.room < 0:
            self.on_full()
        return super().write(data)


class Output(io.TextIOWrapper):
    """Tests that were written for `unittest --buffer` read what was printed with `getvalue`."""

    def __init__(self, limit: int, on_full: Callable[[], None]) -> None:
        self.printed = BoundedBuffer(limit, on_full)
        super().__init__(self.printed, encoding="utf-8", errors="backslashreplace", write_through=True)

    def getvalue(self) -> str:
        return "" if self.printed.closed else self.printed.getvalue().decode(errors="replace")

    def fileno(self) -> int:
        return 1

    def clear(self) -> None:
        self.seek(0)
        self.truncate()


class Session:
    def __init__(self) -> None:
        with open(0, "rb", closefd=False) as stream:
            settings, keys, names, contents, own, asked_for = [read_list(stream) for _ in range(6)]
        self.token, self.file, cpu_ms, output_limit = [field.decode() for field in settings]
        self.cpu_limit = int(cpu_ms) / 1000
        self.output_limit = int(output_limit)
        self.keys = [key.decode() for key in keys]
        self.own = [name.decode() for name in own]
        self.asked_for = [name.decode() for name in asked_for]
        self.reports = os.dup(1)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        self.lay_out(dict(zip(map(os.fsdecode, names), contents)))  # noqa: B905
        self.laid_out_at = time.monotonic()
        # Where a test's process leaves its result. It has no descriptor that a submission could write to.
        self.slot = mmap.mmap(-1, 16 * EXCERPT)
        self.is_in_test = False
        self.loading_since = 0.0
        # Whether loading has left files there, which the tests may need.
        self.keeps_temp = False

    def shadows_library(self, name: str, files: dict[str, bytes]) -> bool:
        """Whether the staff's code would import this file in place of an installed module."""
        module = name.removesuffix("/__init__.py").removesuffix(".py")
        if not module.isidentifier():
            return False
        staff = [code for other, code in files.items() if other.endswith(".py") and other not in self.own]
        imports = re.compile(rb"\b(import|from)\b.*\b" + module.encode() + rb"\b")
        return any(map(imports.search, staff)) and importlib.util.find_spec(module) is not None

    def lay_out(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            if name in self.own and name not in self.asked_for and self.shadows_library(name, files):
                continue
            path = os.path.join(ROOT, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)
        os.mkdir(TEMP)
        os.chdir(ROOT)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = TEMP
        folder = os.path.dirname(self.file)
        named = [name for name in self.own if name in self.asked_for]
        nearby = [folder, self.file.split("/")[0], "samples", "", *map(os.path.dirname, named)]
        sys.path[:0] = dict.fromkeys(os.path.normpath(os.path.join(ROOT, name)) for name in nearby)
        # Last, so that a package's `token.py` does not stand in for Python's.
        sys.path += dict.fromkeys(os.path.dirname(os.path.join(ROOT, name)) for name in self.own)
        sys.argv = [self.file]

    def report(self, *fields: object) -> None:
        encoded = [str(field).encode(errors="backslashreplace").hex() for field in fields]
        os.write(self.reports, f"\n{self.token} {' '.join(encoded)}\n".encode())

    def begin_loading(self) -> None:
        """Call it once the framework works, and before any of the submission's code can run."""
        self.report("ready")
        self.loading_since = time.process_time()
        # Tests that draw their inputs then give the same grade each time.
        random.seed(0)
        for name in self.asked_for:
            # The problem may ask for a `queue.py`, and the framework has loaded Python's own.
            sys.modules.pop(name.removesuffix(".py"), None)
        missing.watch(ROOT, self.own)
        self.capture_output()

    def capture_output(self) -> None:
        self.stdout = sys.stdout = Output(self.output_limit, self.stop_printing)
        self.stderr = sys.stderr = Output(self.output_limit, self.stop_printing)

    def stop_printing(self) -> NoReturn:
        if self.is_in_test:
            self.leave(Result("output"))
        self.fail_to_load(Result("output"))

    def fail_to_load(self, result: Result) -> NoReturn:
        if not self.keys:
            self.report("unlisted", result.status, self.excerpt(result.message))
        for _ in self.keys:
            self.report("start")
            self.report("end", result.status, 0, 0, self.excerpt(result.message), "")
        os._exit(0)

    def excerpt(self, text: str) -> str:
        return text[: 2 * EXCERPT].replace(ROOT + "/", "")[:EXCERPT]

    def serve(self, cases: list[Case], run: Run) -> NoReturn:
        """Lists the cases, or runs those that were asked for."""
        missing.stop_watching()
        seen: Counter[str] = Counter()
        by_key = {}
        for case in cases:
            name = f"{case.owner}.{case.function}"
            seen[name] += 1
            # Labels differ between versions of a framework, and the order does not.
            by_key[f"{name}#{seen[name]}"] = case
        if not self.keys:
            for key, case in by_key.items():
                if not missing.is_submitted(case.code):
                    self.report("test", key, case.owner, case.function, case.label)
            self.report("listed")
        loading = time.process_time() - self.loading_since
        # A file that is changed within a tick of the kernel's clock would keep its time.
        time.sleep(max(0.0, self.laid_out_at + TICK - time.monotonic()))
        self.keeps_temp = bool(os.listdir(TEMP))
        files = self.state_of_files()
        offsets = self.offsets()
        for key in self.keys:
            self.report("start")
            for descriptor, offset in offsets:
                os.lseek(descriptor, offset, os.SEEK_SET)
            chain = [by_key[part] for part in key.split("\n") if part in by_key]
            self.run_apart(chain if key.split("\n")[-1] in by_key else [], run, loading)
            # The later tests get a new run, so that none sees what another has left.
            if self.state_of_files() != files:
                break
        os._exit(0)

    def offsets(self) -> list[tuple[int, int]]:
        """Those of the files that were opened while loading. A test's process shares them with this one."""
        found = []
        for descriptor in range(self.reports + 1, DESCRIPTORS):
            with contextlib.suppress(OSError):
                found.append((descriptor, os.lseek(descriptor, 0, os.SEEK_CUR)))
        return found

    def state_of_files(self) -> list[object]:
        if os.listdir(TEMP) and not self.keeps_temp:
            shutil.rmtree(TEMP, ignore_errors=True)
            os.makedirs(TEMP, exist_ok=True)
        state: list[object] = [os.listdir(os.path.dirname(ROOT)), os.path.isdir("/tmp") and os.stat("/tmp").st_mtime_ns]
        for folder, _, names in [*os.walk(ROOT), *(os.walk(TEMP) if os.listdir(TEMP) else [])]:
            for path in [folder, *(os.path.join(folder, name) for name in names)]:
                found = os.lstat(path)
                state.append((path, found.st_mtime_ns, found.st_size, found.st_mode))
        return state

    def run_apart(self, chain: list[Case], run: Run, loading: float) -> None:
        self.slot.seek(0)
        marshal.dump(None, self.slot)
        random_state = random.getstate()
        child = os.fork()
        if child == 0:
            # Python seeds it afresh in a child.
            random.setstate(random_state)
            self.run_here(chain, run, loading)
        _, ending, usage = os.wait4(child, 0)
        status, message, output = marshal.loads(self.slot) or ("ended", os.waitstatus_to_exitcode(ending), "")
        cpu = loading + usage.ru_utime + usage.ru_stime
        if (status, message) == ("ended", -signal.SIGPROF):
            cpu = max(cpu, self.cpu_limit)
        self.report("end", status, round(cpu * 1e6), usage.ru_maxrss, message, output)

    def run_here(self, chain: list[Case], run: Run, loading: float) -> NoReturn:
        try:
            os.close(self.reports)
            signal.setitimer(signal.ITIMER_PROF, max(self.cpu_limit - loading, 0.001))
            self.is_in_test = True
            self.stdout.clear()
            self.stderr.clear()
            tests = [case.test for case in chain]
            result = missing.checked(chain[-1].code, lambda: run(tests)) if chain else Result("absent")
        except BaseException as error:
            result = of_error(error)
        self.leave(result)

    def leave(self, result: Result) -> NoReturn:
        try:
            output = "" if result.status == "passed" else self.stdout.getvalue()[:EXCERPT] + self.stderr.getvalue()
            self.slot.seek(0)
            marshal.dump((result.status, self.excerpt(result.message), self.excerpt(output)), self.slot)
        finally:
            os._exit(0)
