"""Times judge's other commands, on small and large inputs."""

import json
import random
import shutil
import subprocess
import time
import zipfile
from pathlib import Path

from common import SOURCES, Tools, write

REPOSITORY = Path(__file__).parent.parent
NOTHING = "int main(void) {}\n"
COUNT = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); while (n--) puts("123456789 "); }\n'
# Both sides of the dialogue: it repeats each number, and as the interactor it speaks first.
ECHO = """#include <stdio.h>
int main(int count, char **words) {
    int n;
    if (count > 1 && fscanf(fopen(words[1], "r"), "%d", &n)) printf("%d\\n", n), fflush(stdout);
    while (scanf("%d", &n) == 1 && n > 0) printf("%d\\n", n - (count > 1)), fflush(stdout);
    return count > 1 ? 42 : 0;
}
"""


class Course:
    def __init__(self, tools: Tools, root: Path) -> None:
        self.tools, self.root = tools, root
        shutil.copytree(REPOSITORY / "problems", root / "problems")
        write(root / "judge.toml", "")

    def problem(self, name: str, files: dict[str, str]) -> None:
        for file, text in files.items():
            write(self.root / "problems" / name / file, text)

    def judge(self, *args: str) -> tuple[float, str]:
        """The time that a command takes, and what it prints. A rejected submission is no error."""
        started = time.perf_counter()
        command = [str(self.tools.judge), "-j", str(self.tools.jobs), *args]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        return time.perf_counter() - started, done.stdout

    def show(self, title: str, *args: str) -> None:
        print(f"  {title:58} {self.judge(*args)[0]:7.2f} s", flush=True)


def generating(course: Course) -> None:
    for problem in ("877", "1510"):
        course.show(f"gen {problem}", "gen", problem)
    course.show("gen, both unchanged", "gen", "877", "1510")
    shapes = {"list": "length: n, min: 1, max: 10^9", "tree": "nodes: n"}
    for kind, size in (("list", 10**6), ("list", 10**7), ("tree", 2 * 10**5), ("tree", 2 * 10**6)):
        name = f"{kind}{size}"
        lines = f"[n: {{type: int, min: {size}, max: {size}}}, a: {{type: {kind}, {shapes[kind]}}}]"
        spec = f"reference: reference.c\ntests: {{public: 0, hidden: 4, search: 0}}\ninput: {lines}\n"
        course.problem(name, {"problem.yaml": spec + "constant_answer: true\n", "reference.c": NOTHING})
        seconds, _ = course.judge("gen", name)
        tests = len(list((course.root / "testdata" / name).rglob("*.in")))
        print(f"  {f'gen, {tests} inputs, each a {kind} of {size:,}':58} {seconds:7.2f} s", flush=True)
        shutil.rmtree(course.root / "testdata" / name)


def checking(course: Course) -> None:
    for problem in ("877", "1510"):
        course.show(f"verify {problem}", "verify", problem)
    for problem, name in (("877", "greedy.c"), ("1510", "fives_shortcut.c"), ("1510", "fives.py")):
        path = f"problems/{problem}/solutions/wrong_answer/{name}"
        seconds, said = course.judge("stress", problem, path, "--json")
        title = f"stress {problem} {name}, already built: {json.loads(said)['input'].splitlines()[-1]}"
        print(f"  {title:58} {seconds:7.2f} s", flush=True)


def judging(course: Course) -> None:
    for megabytes in (10, 100):
        name, lines = f"output{megabytes}", megabytes * 100_000
        spec = "limits: {time: 10s, output: 200MiB}\n"
        course.problem(name, {"problem.yaml": spec, "tests/1.in": str(lines), "tests/1.ans": "123456789\n" * lines})
        course.show(
            f"run, {megabytes} MB of output with other spacing", "run", name, str(write(course.root / "a.c", COUNT))
        )
    spec = "limits: {time: 10s}\ncompare: {interactor: echo.c}\n"
    course.problem("echo", {"problem.yaml": spec, "echo.c": ECHO, "tests/1.in": "100000"})
    course.show("run, 100,000 interactive round trips", "run", "echo", "problems/echo/echo.c")
    for problem, name in (("1510", "look_back.c"), ("1510-function", "free.c"), ("877-function", "table.c")):
        course.show(f"run {problem}, in C", "run", problem, f"problems/{problem}/solutions/accepted/{name}", "--rerun")
    if shutil.which("frama-c"):
        for title, name in (
            ("the whole proof", "accepted/invariants"),
            ("the bare starter", "wrong_answer/bare_starter"),
        ):
            course.show(f"run 877-proof, {title}", "run", "877-proof", f"problems/877-proof/solutions/{name}.c")


def reporting(course: Course) -> None:
    code = (SOURCES / "forward.c").read_text().replace("SPARE", "1")
    for students in (100, 1000):
        with zipfile.ZipFile(course.root / "canvas.zip", "w") as download:
            for number in range(1, students + 1):
                download.writestr(f"student_{number}_1_main.c", code)
                download.writestr(f"student_{number}_2_notes.pdf", random.randbytes(200_000))
        args = ("grade", "canvas.zip", "--problem", "1510", "--out", f"results{students}")
        course.judge(*args[:-1], "first")
        course.show(f"grade a zip of {students:,} students and {students // 5} MB, runs cached", *args)
        course.show(f"report, {students:,} students, every format", "report", args[-1], "--out", f"again{students}")


def other_commands(tools: Tools, root: Path) -> None:
    print("Other commands, once each, builds included")
    course = Course(tools, root)
    for part in (generating, checking, judging, reporting):
        part(course)
