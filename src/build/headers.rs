//! Precompiled headers, which save most of the time that C++ takes to compile.
//!
//! A header is made of exactly the `#include <...>` lines that a source starts with, and serves
//! only sources that start with the same lines. So it shows a source nothing that it would not
//! have seen anyway, at the same point.

use std::path::Path;

use anyhow::{Result, ensure};

use super::program::BINARY;
use super::shortcut_cache::ShortcutCache;
use super::{cache, compile};
use crate::data::Data;
use crate::language::Source;
use crate::sandbox::{Command, Sandbox};
use crate::store::{Hash, Key};

const HEADER: &str = "prelude.h";

pub struct PrecompiledHeader {
    pub key: Hash,
    includes: String,
    /// With the sources' own flags, or the compiler would not use the result.
    command: Command,
}

/// Adds a header to a compile command, if there is one or enough sources will use it.
pub fn apply(shortcut_cache: &ShortcutCache, sandbox: &Sandbox, source: &Source, command: &mut Command) {
    if let Some(dir) = PrecompiledHeader::of(source)
        .and_then(|header| shortcut_cache.get(header.key, |entry| header.make(sandbox, entry)))
    {
        command.argv.splice(1..1, ["-include".into(), dir.join(HEADER).to_string_lossy().into_owned()]);
        command.reads.push(dir);
    }
}

impl PrecompiledHeader {
    /// The one for the includes that all of a source's files start with.
    pub fn of(source: &Source) -> Option<Self> {
        let rules = &source.language.rules;
        if rules.precompile.0.is_empty() {
            return None;
        }
        let mut each = source.code().map(|file| file.text().map(|code| leading_includes(&code)).unwrap_or_default());
        let includes = each.next().filter(|first| !first.is_empty() && each.all(|other| other == *first))?;
        let mut command =
            compile::plain_command(&Source { files: vec![], main: HEADER.into(), ..source.clone() }).ok()?;
        command.argv.retain(|word| word != HEADER && !word.starts_with("-l"));
        command.argv.extend(rules.precompile.0.iter().cloned().chain([HEADER.into()]));
        let key = Key::new("header").hash(source.language.toolchain().ok()?.identity).settings(&command);
        Some(Self { key: key.bytes(&includes).finish(), includes, command })
    }

    fn make(self, sandbox: &Sandbox, entry: &Path) -> Result<()> {
        let data = Data::from(&*self.includes);
        let folder = sandbox.folder()?;
        data.save(&folder.path().join(HEADER))?;
        ensure!(compile::run_in(sandbox, &folder, self.command)?.facts.succeeded());
        let compiled = Data::File(folder.path().join(BINARY));
        cache::save(entry, Ok(vec![(HEADER.into(), data), (format!("{HEADER}.gch"), compiled)])).map(drop)
    }
}

/// Stops at anything that is not a plain comment or a library's header.
fn leading_includes(mut code: &str) -> String {
    let mut includes = String::new();
    loop {
        code = code.trim_ascii_start();
        let skipped = if let Some(comment) = code.strip_prefix("/*") {
            comment.find("*/").map(|end| end + 4)
        } else if code.starts_with("//") {
            code.find(['\n', '\r'])
        } else if let Some((name, size)) = include_at(code) {
            includes += &format!("#include <{name}>\n");
            Some(size)
        } else {
            None
        };
        match skipped {
            // A backslash can join a comment to the next line.
            Some(size) if !code[..size].contains('\\') => code = &code[size..],
            _ => return includes,
        }
    }
}

fn include_at(code: &str) -> Option<(&str, usize)> {
    let blank = [' ', '\t'];
    let rest = code.strip_prefix('#')?.trim_start_matches(blank).strip_prefix("include")?.trim_start_matches(blank);
    let (name, rest) = rest.strip_prefix('<')?.split_once('>')?;
    let is_plain = !name.starts_with('/')
        && !name.contains("..")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_+./".contains(c));
    let ends_line = ["\n", "\r", "//"].iter().any(|end| rest.trim_start_matches(blank).starts_with(end));
    (is_plain && ends_line).then_some((name, code.len() - rest.len()))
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
