"""What every Python driver starts with. It is compiled for each run, so it is short and imports nothing new."""

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Parse = Callable[[str], object]


def divert_output() -> "io.TextIOWrapper":
    """The real standard output. Whatever else is printed goes to standard error."""
    real = open(os.dup(1), "w")
    os.dup2(2, 1)
    return real


def go_on_after(error: BaseException, path: str, scope: "dict[str, object]") -> None:
    """Runs the rest of a file whose try-out has failed. It may have wanted input of another form."""
    import ast

    with open(path, "rb") as code:
        statements = ast.parse(code.read()).body
    line = error.__traceback__.tb_next.tb_lineno  # type: ignore[union-attr]
    rest = [statement for statement in statements if statement.lineno > line]
    needed = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    if isinstance(error, MemoryError) or isinstance(statements[-len(rest) - 1], needed):
        raise error
    if not isinstance(error, EOFError):
        print(f"Line {line} was passed over: {error!r}", file=sys.stderr)
    for statement in rest:
        try:
            exec(compile(ast.Module([statement], []), path, "exec"), scope)
        except SystemExit:
            return
        except Exception:
            if isinstance(statement, needed):
                raise


def load(file: str, prelude: str) -> object:
    path = os.path.join(os.path.dirname(__file__), file)
    sys.path[0] = os.path.dirname(path)
    module = sys.modules["submission"] = type(sys)("submission")
    module.__file__ = path
    stdin = os.dup(0)
    with open(path, "rb") as code:
        program = compile(code.read(), path, "exec")
    exec(prelude, vars(module))
    try:
        exec(program, vars(module))
    except SystemExit:
        pass
    except Exception as error:
        go_on_after(error, path, vars(module))
    # The student's own top-level code may have read the input.
    sys.stdin = open(stdin)
    sys.stdin.seek(0)
    return module


def find(module: object, name: str, heading: str) -> "Callable[..., object]":
    """It is looked for at its first call, so that a missing function fails only its own tests."""
    found: "list[Callable[..., object]]" = []

    def call(*arguments: object) -> object:
        if not found:
            is_method = hasattr(vars(module).get("Solution"), name)
            if not is_method and not hasattr(module, name):
                sys.exit(f"NameError: `{name}` is not defined. It must be: {heading}")
            found.append(getattr(vars(module)["Solution"]() if is_method else module, name))
        try:
            return found[0](*arguments)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            sys.exit(f"TypeError: {error}. The signature must be: {heading}")

    return call


def is_result(error: Exception, name: str) -> bool:
    """Whether it is of that class. To run out of memory, or to use a name that is not defined, is never a result."""
    is_uncalled = isinstance(error, (AttributeError, TypeError)) and not getattr(error.__traceback__, "tb_next", None)
    is_slip = is_uncalled or isinstance(error, (MemoryError, RecursionError, NameError))
    return not is_slip and any(base.__name__ == name for base in type(error).__mro__)


def members(result: object, count: int) -> "list[object]":
    """Anything but so many values matches no answer."""
    if isinstance(result, (tuple, list)) and len(result) == count:
        return list(result)
    return [{"returned": result}] * count


def as_bool(word: str) -> bool:
    return int(word) == 1


class Words:
    def __init__(self, variables: int) -> None:
        data = sys.stdin.read()
        # The last line comes first. So many at the end are blank.
        self.lines = data.split("\n")[::-1]
        self.blank = data.count("\n", len(data.rstrip())) + (not data or data.isspace())
        self.here = ""
        self.words: list[str] = []
        self.at = 0
        self.rows: list[list[list[str]]] = [[] for _ in range(variables)]

    def line(self) -> None:
        self.here = self.lines.pop() if self.lines else ""
        self.words = self.here.split()
        self.at = 0

    def skip(self, count: int) -> None:
        self.at += count

    def word_is_not(self, word: str) -> bool:
        return "".join(self.words[self.at : self.at + 1]) != word

    def line_is_not(self, words: str) -> bool:
        return "".join(self.lines[-1:]).split() != words.split()

    def has_line(self) -> bool:
        return len(self.lines) > self.blank

    def take(self, variable: int, count: int) -> None:
        self.rows[variable].append(self.words[self.at : self.at + count] or [""] * count)
        self.at += count

    def until(self, variable: int, word: str) -> None:
        self.take(variable, self.words.index(word, self.at) - self.at)

    def rest(self, variable: int) -> None:
        self.rows[variable].append(self.words[self.at :] if self.at else self.words)

    def text(self, variable: int) -> None:
        self.rows[variable].append(["".join(self.here.split(None, self.at)[self.at :]) if self.at else self.here])

    def forget(self, variable: int) -> None:
        self.rows[variable].clear()

    def number(self, variable: int) -> int:
        return int(self.rows[variable][-1][0])

    def as_one(self, variable: int, parse: "Parse") -> object:
        return parse(self.rows[variable][0][0])

    def as_list(self, variable: int, parse: "Parse") -> object:
        return [parse(word) for row in self.rows[variable] for word in row]

    def as_grid(self, variable: int, parse: "Parse") -> object:
        return [list(map(parse, row)) for row in self.rows[variable]]


class Printer:
    def __init__(self, scalar: str, between: str, yes: str, no: str) -> None:
        self.scalar, self.between, self.yes, self.no = scalar, between, yes, no

    def show(self, value: object, depth: int) -> str:
        """A value of the wrong type is shown so that it matches no answer."""
        is_text = isinstance(value, str)
        if depth and hasattr(value, "__iter__") and not is_text:
            return (self.between if depth == 1 else "\n").join([self.show(item, depth - 1) for item in value])
        if depth or is_text != (self.scalar == "string") or not is_text and not hasattr(value, "__float__"):
            return f"<{type(value).__name__}:{value!r}>"
        if self.scalar == "bool":
            return self.yes if value == 1 else self.no if value == 0 else f"<{value}>"
        return str(int(value) if isinstance(value, bool) else value)
