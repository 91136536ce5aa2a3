"""Does one ordinary thing with its own files, named on standard input, and then prints `ok`."""

import concurrent.futures
import contextlib
import fcntl
import multiprocessing
import os
import shutil
import signal
import sqlite3
import subprocess
import time
from pathlib import Path
from typing import Any


def copy() -> None:
    Path("d").mkdir()
    Path("d/a").write_text("text")
    os.chmod("d/a", 0o640)
    os.utime("d/a", (1000, 2000))
    shutil.copy("d/a", "b")
    shutil.copy2("d/a", "c")
    shutil.copytree("d", "e")
    assert os.stat("b").st_mode & 0o777 == 0o640
    assert os.stat("c").st_mtime == os.stat("e/a").st_mtime == 2000
    shutil.move("b", "e/b")
    os.symlink("e/b", "link")
    os.truncate("link", 2)
    Path("c").touch()
    assert Path("link").read_text() == "te" and os.stat("c").st_mtime > 2000
    shutil.rmtree("e")


def script() -> None:
    Path("hello").write_text("#!/bin/sh\necho hello\n")
    commands = "chmod +x hello && install -m 755 hello a && cp -p a b && ./b"
    assert subprocess.check_output(commands, shell=True) == b"hello\n"
    os.system("clear >/dev/null; pause")


def database() -> None:
    for mode in ("delete", "wal"):
        with sqlite3.connect(f"{mode}.db") as connection:
            connection.executescript(f"pragma journal_mode={mode}; create table t(x); insert into t values (7)")
        assert sqlite3.connect(f"{mode}.db").execute("select x from t").fetchall() == [(7,)]


def lock() -> None:
    with open("a", "w") as first, open("a") as second:
        fcntl.flock(first, fcntl.LOCK_EX)
        fcntl.lockf(first, fcntl.LOCK_EX)
        os.fsync(first)
        try:
            fcntl.flock(second, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
    raise AssertionError("both have the lock")


def add_one(_: int) -> None:
    with open("count", "r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        count = int(file.read())
        time.sleep(0.005)
        file.seek(0)
        file.write(str(count + 1))


def threads() -> None:
    Path("count").write_text("0")
    with concurrent.futures.ThreadPoolExecutor(40) as executor:
        list(executor.map(add_one, range(40)))
        executor.submit(lock).result()
    assert Path("count").read_text() == "40"


def setuid() -> None:
    with open("a", "w") as file:
        folder = os.open(".", os.O_RDONLY)
        for bit in (0o4000, 0o2000):
            for target, start in (("a", None), ("a", folder), (file.fileno(), None)):
                with contextlib.suppress(PermissionError):
                    os.chmod(target, 0o755 | bit, dir_fd=start)
                assert os.stat("a").st_mode & 0o6000 == 0


def timer() -> None:
    """A call that a signal restarts must not have been made already."""
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.siginterrupt(signal.SIGALRM, False)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    path = f"/tmp/judge-habit-{os.getpid()}"
    for _ in range(500):
        open(path, "x").close()
        os.unlink(path)
    signal.setitimer(signal.ITIMER_REAL, 0)


def tmp() -> None:
    first, second = (Path(f"/tmp/judge-habit-{os.getpid()}-{name}") for name in "ab")
    first.write_text("text")
    first.rename(second)
    assert os.access(second, os.R_OK) and second.stat().st_size == 4 and not first.exists()
    shutil.move(second, "a")
    assert Path("a").read_text() == "text" and not second.exists()


def data() -> None:
    assert Path("words/list.txt").read_text() == "fresh"
    with open("words/list.txt", "a") as file:
        file.write(" no more")


def report(shared: tuple[Any, Any, Any]) -> None:
    queue, lock, value = shared
    with lock:
        value.value += 1
        queue.put(7)


def processes(method: str | None) -> None:
    context: Any = multiprocessing.get_context(method)
    with context.Pool(2) as pool:
        assert pool.map(abs, [-1, -2]) == [1, 2]
    shared = context.Queue(), context.Lock(), context.Value("i", 0)
    process = context.Process(target=report, args=(shared,))
    process.start()
    assert shared[0].get() == 7
    process.join()
    assert shared[2].value == 1
    with concurrent.futures.ProcessPoolExecutor(2, context) as executor:
        assert executor.submit(abs, -3).result() == 3
    with context.Manager() as manager:
        assert manager.list([4])[0] == 4


if __name__ == "__main__":
    habit = input()
    if habit in ("default", "fork", "spawn", "forkserver"):
        processes(None if habit == "default" else habit)
    else:
        globals()[habit]()
    print("ok")
