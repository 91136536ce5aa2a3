"""Runs before a Python submission, as `sitecustomize`.

It allows deep recursion. If the launcher asks, it also keeps the interpreter warm: the interpreter
stops here, before it has read the program, and forks once per run. Each child returns from here into
Python's ordinary start, so `__main__`, tracebacks, threads, exit handlers and the exit code are the real ones.
"""

import os
import sys


def serve(fd: int) -> None:
    """Returns only in a child, whose standard streams are then a run's."""
    import resource

    # Each run is charged for the start that a fresh interpreter would have had, and for no more.
    status, usage = 0, resource.getrusage(resource.RUSAGE_SELF)
    loaded = set(sys.modules)
    import gc
    import socket

    # The program may have modules of its own by these names.
    for name in set(sys.modules) - loaded:
        del sys.modules[name]
    control = socket.socket(fileno=fd)
    # Or each child would copy most of the interpreter's pages, only to collect them at its exit.
    gc.freeze()
    # The program's own module must still be collected then, so that its files are flushed.
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main
    with open("/dev/null", "rb") as nothing:
        for stream in range(3):
            os.dup2(nothing.fileno(), stream)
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
            # These versions, which no longer change, leave the parent's id there. Later ones need no help.
            if sys.version_info < (3, 13) and (threading := sys.modules.get("threading")):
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
