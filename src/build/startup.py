"""Runs before a Python submission, as `sitecustomize`.

It allows deep recursion. If the launcher asks, it also keeps the interpreter warm: the interpreter
stops here, before it has read the program, and forks once per run. Each child returns from here into
Python's ordinary start, so `__main__`, tracebacks, threads and exit handlers are the real ones.
"""

import os
import sys

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from types import ModuleType


def leave_early(gc: "ModuleType", main: "ModuleType") -> None:
    """The last exit handler. Tearing the interpreter down is half of a short run, so skip that if it can do nothing."""
    # Python takes `__file__` away once the program has run to its end, or has raised an exception.
    if hasattr(main, "__file__") or hasattr(sys, "last_value"):
        return
    # Through `gc`, a program could hide objects from the look below.
    if (sys.stdout, sys.stderr) != (sys.__stdout__, sys.__stderr__) or "gc" in sys.modules:
        return
    # The objects that this run made. Finalisers, open files and generators all have `__del__`.
    made = gc.get_objects()
    kinds = set(map(type, made))
    if any(hasattr(kind, "__del__") or "Proxy" in kind.__name__ for kind in kinds):
        return
    weak_references = {kind for kind in kinds if hasattr(kind, "__callback__")}
    if any(each.__callback__ for each in made if type(each) in weak_references):
        return
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError):
        return
    os._exit(0)


def serve(fd: int) -> None:
    """Returns only in a child, whose standard streams are then a run's."""
    import _socket  # The `socket` module takes longer to import than Python takes to start.
    import atexit
    import gc
    import resource

    del sys.modules["_socket"], sys.modules["gc"]
    control = _socket.socket(fileno=fd)
    # Or each child would copy most of the interpreter's pages, only to collect them at its exit.
    gc.freeze()
    # The program's own module must still be collected then, so that its files are flushed.
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main
    if atexit._ncallbacks() == 0:
        atexit.register(leave_early, gc, main)
    with open("/dev/null", "rb") as nothing:
        for stream in range(3):
            os.dup2(nothing.fileno(), stream)
    status, usage = 0, resource.getrusage(resource.RUSAGE_SELF)
    while True:
        control.send(b"[%d,%d,%d]" % (status, (usage.ru_utime + usage.ru_stime) * 1e6, usage.ru_maxrss))
        _, attached, _, _ = control.recvmsg(16, 64)
        streams = memoryview(attached[0][2]).cast("i")
        child = os.fork()
        for number, stream in enumerate(streams):
            if child == 0:
                os.dup2(stream, number)
            os.close(stream)
        if child == 0:
            control.close()
            if threading := sys.modules.get("threading"):
                # Before Python 3.13, a fork leaves this as it was.
                threading.main_thread()._native_id = os.getpid()
            return
        _, status, usage = os.wait4(child, 0)


def start() -> None:
    here = os.path.dirname(__file__)
    sys.path.remove(here)
    sys.path_importer_cache.pop(here, None)
    del os.environ["PYTHONPATH"]
    sys.setrecursionlimit(int(os.environ.pop("JUDGE_DEPTH")))
    control = os.environ.pop("JUDGE_WARM", None)
    if control is not None and sys.implementation.name != "cpython":
        os.close(int(control))
    elif control is not None:
        try:
            serve(int(control))
        except BaseException:
            # The launcher has gone, or a fork failed. The program must not run in this process.
            os._exit(1)


start()
