"""Times judge against its peers on the same sources, tests, compilers and optimisation level."""

import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import other_commands
from common import SOURCES, Tools, write

# Of every 20 submissions: 8 C++, 6 Python, 2 Java, 2 Rust and 2 C.
MIX = 4 * ["forward.cpp", "squares.cpp"] + 6 * ["forward.py"] + ["scanner.java", "reader.java"]
MIX += 2 * ["forward.rs", "forward.c"]

# How the peers build and run each language: judge's own standards and optimisation, without its shortcuts.
COMMANDS = {
    "c": ("gcc -O2 -std=gnu17 -o {binary} {files} -lm", "{binary}"),
    "cpp": ("g++ -O2 -std=gnu++20 -o {binary} {files}", "{binary}"),
    "rs": ("rustc --edition 2021 -O -o {binary} {files}", "{binary}"),
    "py": ("python3 -m py_compile {files}", "python3 {mainfile}"),
    "java": ("javac -encoding UTF-8 -d {path} {files}", "java -XX:+UseSerialGC -Xmx256m -cp {path} {mainclass}"),
}
PROBLEMTOOLS_NAMES = {"c": "c", "cpp": "cpp", "rs": "rust", "py": "python3", "java": "java"}


def run(*command: object, env: dict[str, str] | None = None) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, env=env, check=False)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def use_real_programs() -> None:
    """Puts the system's Python and the real rustc first, so that no tool pays for a version manager's shim."""
    rust = Path(run("rustc", "--print", "sysroot").strip()) / "bin"
    os.environ["PATH"] = f"{rust}:/usr/bin:{os.environ['PATH']}"


class Workload:
    """One class on one set of tests of problem 1510, laid out for each tool."""

    def __init__(self, tools: Tools, root: Path, templates: list[str], tests: int, largest: int) -> None:
        self.tools, self.tests = tools, tests
        self.course, self.package, self.oj_tests = root / "course", root / "stones", root / "test"
        wins = [False]
        for stones in range(1, largest + 1):
            wins.append(any(not wins[stones - root * root] for root in range(1, int(stones**0.5) + 1)))
        folders = [(self.course / "problems/stones/tests", "ans"), (self.package / "data/secret", "ans")]
        folders.append((self.oj_tests, "out"))
        for number in range(1, tests + 1):
            n = number * largest // tests
            for folder, ending in folders:
                write(folder / f"{number:04}.in", f"{n}\n")
                write(folder / f"{number:04}.{ending}", f"{str(wins[n]).lower()}\n")
        self.sources = []
        for number, template in enumerate(templates):
            # Each has a constant of its own, so no two build to the same program.
            code, suffix = (SOURCES / template).read_text().replace("SPARE", str(number + 1)), Path(template).suffix
            write(self.course / f"submissions/sample-{number:04}/stones{suffix}", code)
            self.sources.append(write(self.package / f"submissions/accepted/s{number:04}/Main{suffix}", code))
        write(self.course / "judge.toml", "")
        write(self.course / "problems/stones/problem.yaml", "limits: { time: 2s, memory: 256MiB }\n")
        write(self.package / "problem.yaml", "name: Stones\nlimits: { memory: 256 }\n")
        write(self.package / "problem_statement/problem.en.tex", "\\problemname{Stones}\n")
        (self.package / "data/sample").mkdir()
        languages = {
            PROBLEMTOOLS_NAMES[suffix]: {"compile": build, "run": start} for suffix, (build, start) in COMMANDS.items()
        }
        self.config = write(root / "config/problemtools/languages.yaml", json.dumps(languages)).parent.parent

    def empty_caches(self) -> None:
        for folder in (".judge", "results"):
            shutil.rmtree(self.course / folder, ignore_errors=True)

    def judge(self) -> None:
        run(self.tools.judge, "-C", self.course, "-j", self.tools.jobs, "grade")

    def check_judge(self) -> None:
        results = json.loads((self.course / "results/results.json").read_text())
        verdicts = [test["verdict"] for result in results["results"] for test in result["tests"]]
        if verdicts != ["AC"] * self.tests * len(self.sources) or results["sandbox"] == "none":
            sys.exit("judge did not accept every run, confined")

    def problemtools(self) -> None:
        env = {**os.environ, "XDG_CONFIG_HOME": str(self.config)}
        options = ["-p", "submissions", "-t", 2, "-j", self.tools.jobs]
        said = run(self.tools.peers / "verifyproblem", self.package, *options, env=env)
        if len(re.findall(r"accepted/s\d+.*\bAC\b", said)) != len(self.sources):
            sys.exit(f"problemtools did not accept every submission:\n{said}")

    def oj(self) -> None:
        """It neither builds nor takes a class, so this builds in parallel and calls it for each submission."""
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(self.tools.jobs) as pool:
            for command in list(pool.map(lambda source: build(source, Path(scratch)), self.sources)):
                run(self.tools.peers / "oj", "test", "-c", command, "-d", self.oj_tests, "-j", self.tools.jobs)

    def by_hand(self) -> None:
        """A shell loop: build, then run each test and compare."""
        with tempfile.TemporaryDirectory() as scratch:
            loop = f'for t in "$0"/*.in; do {build(self.sources[0], Path(scratch))} < $t > {scratch}/out; '
            check = f'read got < {scratch}/out; read want < "${{t%.in}}.ans"; [ $got = $want ] || exit 1; done'
            run("bash", "-c", loop + check, self.package / "data/secret")

    def once(self, work: Callable[[], None], cold: bool = True) -> float:
        if cold and work == self.judge:
            self.empty_caches()
        started = time.perf_counter()
        work()
        seconds = time.perf_counter() - started
        if work == self.judge:
            self.check_judge()
        return seconds

    def seconds(self, *works: Callable[[], None], cold: bool = True) -> list[float]:
        """Each one's median. They take turns, so that a slow spell of the machine falls on all."""
        rounds = [[self.once(work, cold) for work in works] for _ in range(self.tools.rounds)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]


def build(source: Path, scratch: Path) -> str:
    """Builds a copy of a source, and gives the command that runs it."""
    folder = scratch / source.parent.name
    copy = write(folder / source.name, source.read_text())
    values = {"binary": folder / "program", "files": copy, "mainfile": copy, "path": folder, "mainclass": "Main"}
    compile_it, run_it = (command.format(**values) for command in COMMANDS[source.suffix[1:]])
    run(*shlex.split(compile_it))
    return run_it


def against_peers(work: Workload, show: Callable[[float], str]) -> float:
    # Its first start of the day looks for a newer version, which is no part of judging.
    run(work.tools.peers / "oj", "--version")
    ours, *peers = work.seconds(work.judge, work.problemtools, work.oj)
    print(f"  judge          {show(ours)}")
    for name, theirs in zip(("problemtools", "oj"), peers, strict=True):
        print(f"  {name:14} {show(theirs)}   judge is {theirs / ours:.1f}x faster", flush=True)
    return ours


def whole_class(tools: Tools, root: Path) -> None:
    print("A class of 100 on 40 tests, with empty caches")
    work = Workload(tools, root, MIX * 5, tests=40, largest=2000)
    cold = against_peers(work, lambda seconds: f"{seconds:7.2f} s")
    [again] = work.seconds(work.judge, cold=False)
    print(f"  judge, again   {again:7.3f} s   {again / cold:.2%} of the cold time")


def per_test(tools: Tools, root: Path) -> None:
    print("One C program on 1,000 tiny tests: the whole command, per test")
    against_peers(Workload(tools, root, ["forward.c"], tests=1000, largest=1000), lambda seconds: f"{seconds:7.3f} ms")


def scale(tools: Tools, root: Path) -> None:
    print("C programs on 100 tests, with empty caches")
    for count in (100, 1000):
        work = Workload(tools, root / str(count), ["forward.c"] * count, tests=100, largest=1000)
        started, peak = time.perf_counter(), 0
        command = [str(tools.judge), "-C", str(work.course), "-j", str(tools.jobs), "grade"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as judge:
            while judge.poll() is None:
                found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{judge.pid}/status").read_text())
                peak = int(found[1]) if found else peak
                time.sleep(0.01)
        seconds = time.perf_counter() - started
        work.check_judge()
        print(f"  {count:4} submissions   {seconds:6.2f} s   {seconds * 10 / count:.3f} ms a run   {peak >> 10} MiB")


def first_run(tools: Tools, root: Path) -> None:
    print("One submission with empty caches, against a shell loop")
    for tests in (1, 40):
        for template in ("forward.c", "forward.cpp", "forward.rs", "forward.py", "scanner.java"):
            work = Workload(tools, root / f"{template}-{tests}", [template], tests, largest=2000)
            ours, theirs = (1000 * seconds for seconds in work.seconds(work.judge, work.by_hand))
            print(f"  {template:12} {tests:2} tests   judge {ours:5.0f} ms   by hand {theirs:5.0f} ms", end="")
            print(f"   {ours - theirs:+5.0f} ms")


def main() -> None:
    parts = {
        "class": whole_class,
        "per-test": per_test,
        "scale": scale,
        "first-run": first_run,
        "other": other_commands,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--judge", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True, help="the folder with verifyproblem and oj")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    use_real_programs()
    tools = Tools(args.judge.resolve(), args.peers.resolve(), args.jobs, args.rounds)
    for name in args.parts or parts:
        with tempfile.TemporaryDirectory() as root:
            parts[name](tools, Path(root))


if __name__ == "__main__":
    main()
