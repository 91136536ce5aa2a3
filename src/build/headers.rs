//! Precompiled headers, which save most of the time that C++ takes to compile.
//!
//! A header is made of exactly the `#include <...>` lines that a source starts with, and serves
//! only sources that start with the same lines. So it shows a source nothing that it would not
//! have seen anyway, at the same point.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::cache::{self, BuildRecord};
use super::compile;
use super::program::BINARY;
use super::shortcut_cache::ShortcutCache;
use crate::data::Data;
use crate::language::Source;
use crate::sandbox::{Command, Sandbox};
use crate::store::{Hash, Key};

const HEADER: &str = "prelude.h";

pub struct Header {
    pub key: Hash,
    includes: String,
    /// With the sources' own flags, or the compiler would not use the result.
    command: Command,
}

/// Adds a header to a compile command, if there is one or enough sources will use it.
pub fn apply(shortcut_cache: &ShortcutCache, sandbox: &Sandbox, source: &Source, command: &mut Command) {
    if let Some(dir) = Header::of(source)
        .and_then(|header| shortcut_cache.get(header.key, |entry_dir| header.make(sandbox, entry_dir)))
    {
        command.argv.splice(1..1, ["-include".into(), dir.join(HEADER).to_string_lossy().into_owned()]);
        command.reads.push(dir);
    }
}

impl Header {
    /// The one for the includes that all of a source's files start with.
    pub fn of(source: &Source) -> Option<Self> {
        let rules = &source.language.rules;
        if rules.precompile.is_empty() {
            return None;
        }
        let mut each = source.code().map(|file| file.text().map(|code| leading_includes(&code)).unwrap_or_default());
        let includes = each.next().filter(|first| !first.is_empty() && each.all(|other| other == *first))?;
        let mut command =
            compile::plain_command(&Source { files: vec![], main: HEADER.into(), ..source.clone() }).ok()?;
        command.argv.retain(|word| word != HEADER && !word.starts_with("-l"));
        command.argv.extend(rules.precompile.iter().cloned().chain([HEADER.into()]));
        let key = Key::new("header").hash(source.language.toolchain().ok()?.identity).settings(&command);
        Some(Self { key: key.bytes(&includes).finish(), includes, command })
    }

    fn make(self, sandbox: &Sandbox, entry_dir: &Path) -> Result<BuildRecord> {
        let data = Data::from(&*self.includes);
        let folder = sandbox.folder()?;
        data.save(&folder.path().join(HEADER))?;
        ensure!(compile::run_in(sandbox, &folder, self.command)?.facts.succeeded());
        let compiled = Data::File(folder.path().join(BINARY));
        cache::save(entry_dir, Ok(vec![(HEADER.into(), data), (format!("{HEADER}.gch"), compiled)]))
    }
}

/// Stops at anything that is not a plain comment or a library's header.
fn leading_includes(mut code: &str) -> String {
    static NEXT: LazyLock<Regex> = LazyLock::new(|| {
        // A backslash can join a comment to the next line.
        let (block_comment, line_comment) = (r"/\*[^\\]*?\*/", r"//[^\\\r\n]*");
        let include = r"#[ \t]*include[ \t]*<([\w+]+(?:[./][\w+]+)*)>[ \t]*";
        let line = format!(r"(?:{include})?(?:{line_comment})?[\r\n]");
        Regex::new(&format!(r"\A\s*(?:{block_comment}|{line})")).expect("a valid pattern")
    });
    let mut includes = String::new();
    while let Some(found) = NEXT.captures(code) {
        includes.extend(found.get(1).map(|name| format!("#include <{}>\n", name.as_str())));
        code = &code[found[0].len()..];
    }
    includes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_source_really_starts_with_is_taken() {
        let both = "#include <map>\n#include <set>\n";
        assert_eq!(
            leading_includes("/* a */ // b\r\n# include<map> // c\n\n#include <set>\nint x;\n#include <list>\n"),
            both
        );
        for code in [
            "#define int long\n#include <map>\n",
            "// a \\\n#include <map>\n",
            "/*/\n#include <map>\n*/",
            "#include \"map\"\n",
        ] {
            assert_eq!(leading_includes(code), "", "{code}");
        }
    }
}
