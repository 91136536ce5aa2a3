//! The student's own files, parsed, and what they define between them.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use crate::language::paths::{self, extension};
use crate::syntax::usage::{Definition, Meaning, SELF, Site, Usage};
use crate::syntax::{self, Grammar, Macros, Outline};

/// The crates and types in lower case that need no import.
const RUSTS_OWN: &str = "std core alloc bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub struct File {
    pub name: String,
    pub text: String,
    pub usage: Usage,
}

/// A definition: its file, and its place in that file's.
pub type FunctionId = (usize, usize);

/// Where something is used.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub file: usize,
    pub site: Site,
    /// False if the code could mean something else.
    pub is_certain: bool,
}

pub struct OwnCode {
    pub grammar: Grammar,
    pub files: Vec<File>,
    /// The imports that a driver makes for the student.
    pub prelude: Option<Usage>,
    /// The names of the files that came with the problem.
    staff_files: Vec<String>,
    functions: HashMap<String, Vec<FunctionId>>,
    /// A field's type is known if all fields of its name agree.
    fields: HashMap<String, Option<String>>,
    types: HashSet<String>,
    modules: HashSet<String>,
    parents: HashSet<String>,
    words: OnceCell<BTreeSet<String>>,
}

impl OwnCode {
    /// `files` are names and texts.
    pub fn new(grammar: Grammar, files: Vec<(String, String)>, staff_files: Vec<String>) -> Self {
        let mut macros = Macros::default();
        for (_, text) in files.iter().filter(|(name, _)| syntax::is_header(extension(name))) {
            macros.learn(text);
        }
        let read = |(name, text): (String, String)| File { usage: usage(grammar, &macros, &text), name, text };
        let mut code = Self {
            grammar,
            files: Vec::new(),
            prelude: None,
            staff_files,
            functions: HashMap::new(),
            fields: HashMap::new(),
            types: HashSet::new(),
            modules: HashSet::new(),
            parents: HashSet::new(),
            words: OnceCell::new(),
        };
        files.into_iter().map(read).for_each(|file| code.add(file));
        code
    }

    pub fn add_prelude(&mut self, imports: &str) {
        self.prelude = Some(self.grammar.parse(imports).usage());
    }

    fn add(&mut self, file: File) {
        for (at, definition) in file.usage.definitions.iter().enumerate() {
            self.functions.entry(definition.name.clone()).or_default().push((self.files.len(), at));
        }
        for (name, r#type) in &file.usage.fields {
            let known = self.fields.entry(name.clone()).or_insert(r#type.clone());
            known.take_if(|known| Some(&*known) != r#type.as_ref());
        }
        for (name, meaning) in file.usage.containers() {
            let names = if *meaning == Meaning::Type { &mut self.types } else { &mut self.modules };
            names.insert(name.into());
        }
        if self.grammar == Grammar::Python {
            self.modules.extend(module_names(&file.name).map(String::from));
        }
        self.parents.extend(file.usage.parents.iter().cloned());
        self.files.push(file);
    }

    pub fn definition(&self, (file, at): FunctionId) -> &Definition {
        &self.files[file].usage.definitions[at]
    }

    pub fn functions_named(&self, name: &str) -> &[FunctionId] {
        self.functions.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn all_functions(&self) -> impl Iterator<Item = FunctionId> {
        let of_file = |(at, file): (usize, &File)| (0..file.usage.definitions.len()).map(move |own| (at, own));
        self.files.iter().enumerate().flat_map(of_file)
    }

    /// `Some` if it has such a field, with its type if that is known.
    pub fn field(&self, name: &str) -> Option<Option<&str>> {
        self.fields.get(name).map(Option::as_deref)
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.types.contains(name)
    }

    pub fn is_staff_module(&self, name: &str) -> bool {
        !self.grammar.is_c_family() && self.staff_files.iter().any(|file| paths::stem(file) == name)
    }

    pub fn extends(&self, name: &str) -> bool {
        self.parents.contains(name)
    }

    /// Whether an imported path leads into these files.
    pub fn is_own_path(&self, path: &[String]) -> bool {
        let Some(first) = path.first() else { return true };
        match self.grammar {
            Grammar::Java => {
                self.has_type(first) || (1..=path.len()).any(|end| self.modules.contains(&path[..end].join(".")))
            }
            Grammar::Python => first == SELF || self.modules.contains(first),
            Grammar::Rust => {
                // Cargo names a package's library after the package.
                let is_library = self.files.iter().any(|file| paths::file_name(&file.name) == "lib.rs")
                    && first.starts_with(char::is_lowercase)
                    && !RUSTS_OWN.split(' ').any(|name| name == first);
                [SELF, "crate", "super"].contains(&first.as_str())
                    || self.modules.contains(first)
                    || self.has_type(first)
                    || is_library
            }
            Grammar::C | Grammar::Cpp => {
                self.modules.contains(first) || self.files.iter().any(|file| is_same_file(&file.name, first))
            }
        }
    }

    /// Whether an imported path leads to a file that came with the problem.
    pub fn is_staff_path(&self, path: &[String]) -> bool {
        self.staff_files.iter().any(|file| match self.grammar {
            Grammar::C | Grammar::Cpp => is_same_file(file, &path[0]),
            Grammar::Java => module_names(file).any(|name| path.last().is_some_and(|last| last == name)),
            Grammar::Python | Grammar::Rust => module_names(file).any(|name| name == path[0]),
        })
    }

    /// Whether a word is anywhere in the files, comments and strings included.
    pub fn has_word(&self, word: &str) -> bool {
        let all = || self.files.iter().flat_map(|file| Outline::of_words(&file.text).words).collect();
        self.words.get_or_init(all).contains(word)
    }
}

fn usage(grammar: Grammar, macros: &Macros, text: &str) -> Usage {
    if !grammar.is_c_family() {
        return grammar.parse(text).usage();
    }
    match macros.expand(text) {
        Some(expanded) => grammar.parse(&expanded).usage(),
        None => Usage { is_complete: false, ..grammar.parse(text).usage() },
    }
}

/// Its folders and its stem.
fn module_names(path: &str) -> impl Iterator<Item = &str> {
    paths::folder(path).split('/').chain([paths::stem(path)])
}

fn is_same_file(path: &str, included: &str) -> bool {
    paths::file_name(path).eq_ignore_ascii_case(paths::file_name(included))
}
