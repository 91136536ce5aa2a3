//! Python. The driver loads the student's file as a module, so `if __name__ == "__main__"` does not run.

use anyhow::Result;

use super::definition::Definition;
use super::driver::{CALLEE, Code, Dialect};
use super::reading::Style;
use super::signature::{Argument, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::Grammar;

pub const PYTHON: Dialect = Dialect {
    grammar: Grammar::Python,
    id: "python",
    name: "Python",
    starter_file: "starter.py",
    prefers_camel_case: false,
    write,
    add_driver,
};

const STYLE: Style = Style {
    prefix: "words.",
    repeat: |_, count| format!("for _ in range({count}):"),
    braces: false,
    divide: "//",
    not: "not ",
};

/// What LeetCode imports for its users. Importing is slow, so a file gets only the names that it mentions.
const PROVIDED: [(&str, &str); 8] = [
    ("bisect", "bisect_left bisect_right insort"),
    ("collections", "Counter OrderedDict defaultdict deque"),
    ("functools", "cache cmp_to_key lru_cache reduce"),
    ("heapq", "heapify heappop heappush"),
    ("itertools", "accumulate combinations permutations product"),
    ("math", "ceil comb floor gcd inf isqrt sqrt"),
    ("sys", ""),
    ("typing", "Dict List Optional Set Tuple"),
];

fn write(signature: &Signature, name: &str) -> Code {
    let spell = |it: Type| it.spell(["int", "int", "float", "bool", "str"], |item| format!("list[{item}]"));
    let parameters = signature.each_argument(|Argument { name, r#type, .. }| format!("{name}: {}", spell(*r#type)));
    let arguments = signature.each_argument(|Argument { variable, r#type, .. }| {
        let parse = ["int", "int", "float", "as_bool", "str"][r#type.scalar as usize];
        format!("words.as_{}({variable}, {parse})", r#type.shape.word())
    });
    let (returns, [yes, no]) = (signature.returns, &signature.booleans);
    let driver = format!(
        "def judge_drive(out):\n    words = Words({})\n{}    arguments = [{arguments}]\n    del words\n    \
         result = {CALLEE}(*arguments)\n    \
         print(Printer({:?}, {}, {yes:?}, {no:?}).show(result, {}), file=out)\n",
        signature.input.variables.len(),
        STYLE.write(signature.input),
        returns.scalar.word(),
        returns.separator(),
        returns.shape as usize,
    );
    let heading = format!("def {name}({parameters}) -> {}", spell(returns));
    Code { starter: format!("{heading}:\n    ...\n"), heading, driver }
}

fn add_driver(source: &mut Source, definition: &Definition, written: &Code) -> Result<()> {
    let mentioned = Grammar::Python.parse(&definition.code).outline().words;
    let mut imports = String::new();
    for (module, names) in PROVIDED {
        imports.extend(mentioned.contains(module).then(|| format!("import {module}; ")));
        let wanted = names.split(' ').filter(|name| mentioned.contains(*name));
        imports.extend(wanted.map(|name| format!("from {module} import {name}; ")));
    }
    let (Definition { file, name, .. }, Code { heading, driver, .. }) = (definition, written);
    let code = format!(
        "{}\n\n{driver}\n\nout = divert_output()\n{CALLEE} = load(\"{file}\", {imports:?}, {name:?}, {heading:?})\n\
         judge_drive(out)\nout.flush()\n",
        include_str!("templates/driver.py")
    );
    source.main = format!("{DRIVER}.py");
    source.files.push(SourceFile::new(&source.main, &*code));
    source.driver.included.push(file.clone());
    source.driver.prelude = imports;
    Ok(())
}
