//! Languages as data, the toolchains that they name, and sources written in them.

mod data_files;
mod driver_setup;
mod keyboard;
pub mod litter;
pub mod notebook;
pub mod paths;
pub mod project;
mod repair;
mod sanitize;
mod selection;
pub mod sidework;
mod source;
mod staff_files;
mod start;
mod toolchain;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use regex_lite::Regex;
use serde::{Deserialize, Deserializer, de};

pub use driver_setup::{DRIVER, DriverSetup};
pub use keyboard::{Keyboard, Typing};
pub use repair::declared_as_utf8;
pub use sanitize::{Finding, Leaks, Sanitize, leak_check_fault};
pub use selection::Selection;
pub use source::{Choice, Source, SourceFile, Unclear};
pub use staff_files::{Gathered, StaffFiles, is_version_of};
pub use start::Wanted;
pub use toolchain::Toolchain;

use crate::syntax::Grammar;
use crate::text;
use crate::units::ByteSize;

/// The language of a ready-built program or a script with a `#!` line.
const EXECUTABLE: &str = "executable";

/// One entry of `builtin.toml`, or of `[languages]` in `judge.toml`. `docs/languages.md` explains the keys.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub name: String,
    pub extensions: Vec<String>,
    pub compile: Words,
    pub run: Words,
    pub time_factor: Option<f64>,
    #[serde(deserialize_with = "size")]
    pub extra_memory: ByteSize,
    pub env: Vec<String>,
    pub reads: Vec<String>,
    pub locate: Words,
    pub version: Words,
    pub install: String,
    pub hello: String,
    pub mains: Vec<String>,
    pub defines_main: Option<Pattern>,
    pub classes: bool,
    pub crash: Pattern,
    pub errors: Vec<String>,
    pub unportable: Pattern,
    pub out_of_memory: Option<OutOfMemory>,
    pub shortcuts: Vec<Words>,
    pub short_run: Words,
    pub precompile: Words,
    pub sanitize: Words,
    pub warnings: Words,
    pub startup: Startup,
}

/// How a runtime with a heap limit of its own says that it has reached it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutOfMemory {
    pub exit: i32,
    pub says: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Startup {
    #[default]
    Plain,
    /// `startup.py` runs first: it allows deep recursion, and keeps the interpreter warm.
    Python,
}

#[derive(Default)]
pub struct Language {
    pub id: String,
    pub rules: Rules,
    /// The course, from which a relative path in a command starts.
    pub root: PathBuf,
    toolchain: OnceLock<Result<Toolchain, String>>,
    /// Set if a problem has changed the language: as the course has it.
    pub of_course: Option<Arc<Language>>,
    /// Set if this is a language built with the sanitizers.
    pub without_sanitizers: Option<Arc<Language>>,
    pub leaks: Leaks,
    /// By what is asked about leaks.
    sanitized: [OnceLock<Arc<Language>>; 3],
}

impl Language {
    fn new(id: &str, rules: Rules, root: &Path) -> Self {
        Self { id: id.into(), rules, root: root.into(), ..Self::default() }
    }

    /// One of `judge`'s own tools, which is found like a language but is none of a course's.
    pub fn tool(id: &str, rules: toml::Table) -> Arc<Self> {
        Arc::new(Self::new(id, rules.try_into().expect("valid rules"), "/".as_ref()))
    }

    /// Found on first use. A missing toolchain is the machine's fault.
    pub fn toolchain(&self) -> Result<&Toolchain> {
        let found = self.toolchain.get_or_init(|| Toolchain::find(self).map_err(|error| format!("{error:#}")));
        found.as_ref().map_err(|why| anyhow!("{why}"))
    }

    pub fn owns(&self, file_name: &str) -> bool {
        self.rules.extensions.iter().any(|own| own == paths::extension(file_name))
    }

    /// It goes by the extensions, so a course's own language for `.c` files is C too.
    pub fn grammar(&self) -> Option<Grammar> {
        let by_extension = self.rules.extensions.iter().find_map(|extension| Grammar::of_extension(extension));
        by_extension.or(self.rules.classes.then_some(Grammar::Java))
    }

    /// The files and folders that its settings name and that exist, as they are written: absolute, or from the course.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let commands = [&self.rules.compile, &self.rules.run, &self.rules.short_run, &self.rules.sanitize];
        let programs = commands.iter().filter_map(|command| command.first()).filter(|word| word.contains('/'));
        let words = commands.iter().flat_map(|command| &command.0).chain(&self.rules.env);
        // As in `-I/path` and `-cp {dir}:/path`.
        let parts = words
            .flat_map(|word| word.split([':', '=', ',']))
            .map(|part| ["-I", "-L"].iter().find_map(|flag| part.strip_prefix(flag)).unwrap_or(part));
        let absolute = parts.filter(|part| part.starts_with('/') && *part != "/");
        let mut named: Vec<_> = programs.map(String::as_str).chain(absolute).map(PathBuf::from).collect();
        for pattern in &self.rules.reads {
            let found = toolchain::expand(&self.root.join(pattern));
            let root = if pattern.starts_with('/') { Path::new("") } else { &self.root };
            named.extend(found.iter().map(|path| path.strip_prefix(root).unwrap_or(path).into()));
        }
        named.retain(|path| self.root.join(path).exists());
        named
    }

    /// Fails if a command names a file of the course that it would not find: that would look like the student's fault.
    fn check_course_files(&self, reads: &[PathBuf]) -> Result<()> {
        let in_course = || reads.iter().filter(|read| read.starts_with(&self.root) && **read != self.root);
        let is_read = |path: &str| in_course().any(|read| self.root.join(path).starts_with(read));
        let (Self { id, .. }, Rules { compile, run, .. }) = (self, &self.rules);
        for word in compile.iter().skip(1).chain(run.iter().skip(1)).flat_map(|word| word.split([':', '=', ','])) {
            match word.split_once("{course}/") {
                Some((_, path)) => ensure!(is_read(path), "add {path} to `reads` under [languages.{id}] in judge.toml"),
                None => {
                    let path = word.trim_start_matches("-I");
                    let is_courses = !path.starts_with('/') && is_read(path) && self.root.join(path).exists();
                    ensure!(!is_courses, "write {{course}}/{path} for {path} under [languages.{id}] in judge.toml");
                }
            }
        }
        Ok(())
    }

    /// Whether its commands know the files themselves, as `make` does, so that none has to be chosen.
    pub fn has_build_tool(&self) -> bool {
        let Rules { compile, run, .. } = &self.rules;
        let names_a_file = |word: &String| ["{sources}", "{main}", "{class}"].iter().any(|it| word.contains(it));
        !compile.is_empty() && !compile.iter().chain(&run.0).any(names_a_file)
    }

    fn compiles_all_sources(&self) -> bool {
        self.rules.compile.iter().any(|word| word == "{sources}")
    }

    /// Whether the language's own pattern marks this code as a program's start.
    fn is_start(&self, code: &str) -> bool {
        self.rules.defines_main.as_ref().is_some_and(|pattern| pattern.last_match(code).is_some())
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.id)
    }
}

#[derive(Clone, Debug, derive_more::Deref)]
pub struct Languages {
    #[deref]
    all: Vec<Arc<Language>>,
    /// What they were made from, by their ids.
    tables: Arc<toml::Table>,
}

impl Languages {
    /// The built-in languages with a course's changes, key by key. Its own languages claim extensions first.
    pub fn new(changes: toml::Table, root: &Path) -> Result<Self> {
        let mut builtin: toml::Table = include_str!("builtin.toml").parse()?;
        let mut tables = Vec::new();
        for (id, change) in changes {
            let id = known_id(&id, &builtin);
            tables.push((id.clone(), changed(builtin.remove(&id).as_ref(), change)?));
        }
        tables.extend(builtin);
        let language =
            |(id, table): &(String, toml::Value)| Ok(Arc::new(Language::new(id, Rules::checked(id, table)?, root)));
        Ok(Self {
            all: tables.iter().map(language).collect::<Result<_>>()?,
            tables: Arc::new(tables.into_iter().collect()),
        })
    }

    fn only(language: &Arc<Language>) -> Self {
        Self { all: vec![language.clone()], tables: Arc::default() }
    }

    /// Puts a language first, so that it claims its extensions, with a problem's own change to it. Gives its id.
    pub fn take(&mut self, typed: &str, mut change: toml::Table) -> Result<String> {
        let id = known_id(typed, &self.tables);
        let of_course = self.get(&id).cloned();
        let ids = || self.iter().map(|language| &language.id);
        let unknown = || format!("`{typed}` is not one of {}{}", ids().join(", "), text::suggestion(typed, ids()));
        ensure!(of_course.is_some() || change.contains_key("extensions"), unknown());
        let language = match of_course {
            Some(language) if change.is_empty() => language,
            of_course => {
                start_in_the_build(&mut change)?;
                let rules = Rules::checked(&id, &changed(self.tables.get(&id), change.into())?)?;
                Arc::new(Language { of_course, ..Language::new(&id, rules, &self[0].root) })
            }
        };
        self.all.retain(|other| other.id != id);
        self.all.insert(0, language);
        Ok(id)
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.id == id)
    }

    pub fn of_file(&self, name: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.owns(name))
    }

    pub fn extensions(&self) -> Vec<String> {
        let own = self.iter().flat_map(|language| language.rules.extensions.clone());
        own.chain([notebook::EXTENSION.into()]).collect()
    }
}

fn changed(settings: Option<&toml::Value>, change: toml::Value) -> Result<toml::Value> {
    let mut table = settings.and_then(toml::Value::as_table).cloned().unwrap_or_default();
    if change.get("run").is_some() {
        // It stands in for the built-in command only.
        table.remove("short_run");
    }
    let compile = change.get("compile").map(toml::Value::to_string).unwrap_or_default();
    if compile.contains(char::is_alphabetic) && !compile.contains("{sources}") && !compile.contains("{main}") {
        // A build tool such as `make` takes neither a lone file nor a compiler's flags.
        table.retain(|key, _| !["hello", "shortcuts", "precompile"].contains(&key));
    }
    table.extend(change.try_into::<toml::Table>()?);
    Ok(table.into())
}

/// In a problem's own commands, `./speller` is a file of the build and not of the course.
fn start_in_the_build(change: &mut toml::Table) -> Result<()> {
    for key in ["compile", "run"] {
        let Some(command) = change.get_mut(key) else { continue };
        let Words(mut words) = command.clone().try_into()?;
        let builds_first = words.first().is_some_and(|first| ["make", "cargo"].contains(&first.as_str()));
        ensure!(
            key != "run" || !builds_first,
            "`run` starts what `compile` has built, like `./speller`; or leave it out"
        );
        if let Some(first) = words.first_mut().filter(|first| first.contains('/') && !first.starts_with(['/', '{'])) {
            *first = format!("{{dir}}/{}", paths::join("", first));
        }
        *command = words.into();
    }
    Ok(())
}

/// `"C++"` and `python3` mean the built-in `cpp` and `python`.
fn known_id(typed: &str, builtin: &toml::Table) -> String {
    let plain = |name: &str| name.to_lowercase().replace(' ', "");
    let named = |table: &toml::Value| table.get("name").and_then(toml::Value::as_str).map(plain);
    let found = builtin.iter().find(|(id, table)| **id == plain(typed) || named(table) == Some(plain(typed)));
    found.map_or(typed, |(id, _)| id).into()
}

impl Rules {
    fn checked(id: &str, table: &toml::Value) -> Result<Self> {
        Self::from_table(id, table.clone()).with_context(|| format!("languages.{id}"))
    }

    fn from_table(id: &str, table: toml::Value) -> Result<Self> {
        let mut rules: Self = table.try_into()?;
        if rules.name.is_empty() {
            rules.name = id.into();
        }
        rules.extensions.iter_mut().for_each(|extension| *extension = extension.trim_start_matches('.').into());
        ensure!(
            id == EXECUTABLE || !(rules.extensions.is_empty() || rules.run.is_empty()),
            "a new language needs `extensions` and `run`; the built-in ones include c, cpp, java, python and rust"
        );
        ensure!(
            rules.time_factor.is_none_or(|factor| (0.01..=1000.0).contains(&factor)),
            "`time_factor` must be from 0.01 to 1000"
        );
        for found in rules.compile.iter().chain(&rules.run.0).flat_map(|word| PLACEHOLDER.find_iter(word)) {
            let found = found.as_str();
            ensure!(PLACEHOLDERS.contains(found), "`{found}` is not one of {PLACEHOLDERS}");
        }
        Ok(rules)
    }
}

pub static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([a-z_]+)\}").expect("a valid pattern"));
const PLACEHOLDERS: &str = "{sources}, {included}, {main}, {binary}, {dir}, {class}, {classpath}, {edition}, {archive}, \
    {course}, {memory_mib}, {heap_mib}, {stack_mib}";

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByteSize, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

/// A command: a list of words, or a string that is split at spaces. No shell ever sees it.
#[derive(Clone, Debug, Default, derive_more::Deref)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(line) => Ok(Self(line.split_whitespace().map(String::from).collect())),
            list => list.try_into().map(Self).map_err(|_| de::Error::custom("expected a string or a list of strings")),
        }
    }
}

/// A regular expression. An absent one matches nothing.
#[derive(Clone, Debug, Default)]
pub struct Pattern(Option<Regex>);

impl Pattern {
    pub fn last_match<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.0.as_ref()?.find_iter(text).last().map(|found| found.as_str())
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Regex::new(&String::deserialize(deserializer)?).map(|regex| Self(Some(regex))).map_err(de::Error::custom)
    }
}
