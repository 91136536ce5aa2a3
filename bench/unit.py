"""Times a class with unit tests: `judge grade` from an empty cache, against a shell loop that confines nothing.

python3 bench/unit.py --judge target/release/judge [--students 100] [--jobs 2] [pytest junit4 junit5]
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import write

# Half are public and half hidden. Every fifth student gets one function wrong.
TESTS = 20
JUNIT_4 = "junit4 hamcrest"
JUNIT_5 = """junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-console junit-platform-engine
    junit-platform-launcher junit-platform-reporting opentest4j apiguardian-api picocli"""


@dataclass
class Assignment:
    unit: str
    submit: str
    tests: dict[str, str]
    # Run in a folder with a student's file and all the tests. It fails if a test does.
    command: str


def numbers(folder: str) -> range:
    return range(TESTS // 2) if folder == "samples" else range(TESTS // 2, TESTS)


def solution(file: str, student: int) -> str:
    """No two students' files are alike, so none is cached."""
    steps = [n + (student % 5 == 4 and n == student % TESTS) for n in range(TESTS)]
    if file.endswith(".py"):
        return f"ID = {student}\n" + "".join(f"def f{n}(x):\n    return x + {step}\n" for n, step in enumerate(steps))
    methods = "".join(f"static int f{n}(int x) {{ return x + {step}; }}\n" for n, step in enumerate(steps))
    return f"public class Lab {{\nstatic int id{student};\n{methods}}}\n"


def for_pytest() -> Assignment:
    def tests(folder: str) -> str:
        functions = [f"def test_{n}():\n    assert lab.f{n}(1) == {n + 1}\n" for n in numbers(folder)]
        return "import lab\n" + "".join(functions)

    files = {f"{folder}/test_{folder}.py": tests(folder) for folder in ("samples", "tests")}
    # The real interpreter: a version manager's shim would slow the loop down.
    return Assignment("pytest", "lab.py", files, f"{sys.executable} -m pytest -q -p no:cacheprovider")


def for_junit(jars: str, package: str, asserts: str, runner: str) -> Assignment:
    def tests(folder: str, name: str) -> str:
        check = "@Test public void t{0}() {{ {2}.assertEquals({1}, Lab.f{0}(1)); }}\n"
        methods = "".join(check.format(n, n + 1, asserts) for n in numbers(folder))
        return f"import {package}.*;\npublic class {name} {{\n{methods}}}\n"

    files = {"samples/Public.java": tests("samples", "Public"), "tests/Hidden.java": tests("tests", "Hidden")}
    path = ":".join([".", *(f"/usr/share/java/{jar}.jar" for jar in jars.split())])
    return Assignment("junit", "Lab.java", files, f"javac -cp {path} *.java && java -cp {path} {runner}")


ASSIGNMENTS = {
    "pytest": for_pytest(),
    "junit4": for_junit(JUNIT_4, "org.junit", "Assert", "org.junit.runner.JUnitCore Public Hidden"),
    "junit5": for_junit(
        JUNIT_5, "org.junit.jupiter.api", "Assertions", "org.junit.platform.console.ConsoleLauncher -c Public -c Hidden"
    ),
}


def timed(command: str, folder: Path) -> tuple[str, str]:
    """What it prints, and its wall-clock and CPU time."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, used = time.monotonic(), cpu()
    printed = subprocess.run(command, shell=True, cwd=folder, stdout=subprocess.PIPE, text=True).stdout
    return printed, f"{time.monotonic() - start:.1f} s ({cpu() - used:.1f} s of CPU)"


def compare(assignment: Assignment, judge: Path, students: int, jobs: int, course: Path) -> str:
    problem = course / "problems" / "lab"
    write(course / "judge.toml", "")
    spec = f"unit: {assignment.unit}\nreference: {assignment.submit}\nsubmit: [{assignment.submit}]\n"
    write(problem / "problem.yaml", spec + "groups: { all: { points: 100, scoring: each } }\n")
    write(problem / assignment.submit, solution(assignment.submit, 5 * students))
    for name, code in assignment.tests.items():
        write(problem / name, code)
    for student in range(students):
        write(course / "submissions" / f"sample{student}" / assignment.submit, solution(assignment.submit, student))
    shutil.copytree(course / "submissions", course / "loop")

    tests = " ".join(str(problem / name) for name in assignment.tests)
    each = f"cd loop/$0 && cp {tests} . && ({assignment.command}) >log 2>&1 && echo $0"
    passed, loop_time = timed(f"ls loop | xargs -P {jobs} -n 1 sh -c '{each}'", course)
    results, judge_time = timed(f"{judge.resolve()} grade --json -j {jobs} 2>/dev/null", course)
    accepted = [result["student"] for result in json.loads(results)["results"] if result["verdict"] == "AC"]
    if sorted(accepted) != sorted(passed.split()) or not accepted:
        raise SystemExit(f"judge accepts {len(accepted)} students, and the loop {len(passed.split())}")
    return f"{judge_time} | {loop_time}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frameworks", nargs="*", default=list(ASSIGNMENTS))
    parser.add_argument("--judge", type=Path, required=True)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    print("| Framework | `judge grade` | Shell loop |\n|---|---|---|")
    for name in options.frameworks:
        with tempfile.TemporaryDirectory() as course:
            row = compare(ASSIGNMENTS[name], options.judge, options.students, options.jobs, Path(course))
        print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
