//! A student's files, and which of them a program that starts in one of them needs.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::paths::{self, extension, folder, stem};
use super::sidework;
use crate::syntax::{self, Grammar, Import, Outline};

/// Past this many, only the first files are searched for what a program needs, since that takes cubic time.
const MAX_LINKED: usize = 200;

#[derive(Default)]
pub struct File {
    pub name: String,
    pub text: String,
    pub grammar: Option<Grammar>,
    /// Whether it was saved as anything but plain UTF-8.
    pub was_converted: bool,
    /// Whether that was no Unicode encoding, and so had to be guessed.
    pub is_encoding_guessed: bool,
    /// Whether it is the staff's.
    pub is_provided: bool,
    outline: OnceCell<Outline>,
}

impl File {
    pub fn new(name: &str, text: String, grammar: Option<Grammar>) -> Self {
        Self { name: name.into(), text, grammar, ..Self::default() }
    }

    pub fn outline(&self) -> &Outline {
        let parse = |grammar: Grammar| grammar.parse(&self.text).outline();
        self.outline.get_or_init(|| self.grammar.map_or_else(|| Outline::of_words(&self.text), parse))
    }

    pub fn is_parsed(&self) -> bool {
        self.outline.get().is_some()
    }

    pub fn is_header(&self) -> bool {
        syntax::is_header(extension(&self.name))
    }

    /// What the linker would find twice if another version of this file were linked too.
    fn symbols(&self) -> impl Iterator<Item = String> {
        let outline = self.outline();
        let public = outline.functions.iter().filter(|function| !function.is_private && function.name != "main");
        let functions = public.map(|it| format!("{:?} {} {}", it.owners, it.name, it.signature));
        let is_java = self.grammar == Some(Grammar::Java);
        let globals = outline.globals.iter().filter(move |_| is_java);
        functions.filter(move |_| !is_java).chain(globals.map(|class| format!("{}.{class}", outline.package)))
    }
}

/// The files of one program, by their places in the [`Project`].
#[derive(Default)]
pub struct ProgramFiles {
    /// The start comes first.
    pub files: Vec<usize>,
    /// Those that another file takes in, so that they are not compiled on their own.
    pub imported: BTreeSet<usize>,
    /// Set if another file could have been meant, as the start or as one of its parts.
    pub guess: Option<String>,
    /// Set if a file was left out that the student's own build may have had.
    pub unportable: Option<String>,
}

/// Only code. Each file is parsed when it is first needed.
#[derive(Default, derive_more::Deref)]
pub struct Project(pub Vec<File>);

impl Project {
    pub fn needs(&self, start: usize) -> ProgramFiles {
        let mut needs = ProgramFiles { files: vec![start], ..ProgramFiles::default() };
        let mut done = 0;
        while let Some(&at) = needs.files.get(done) {
            done += 1;
            // A last header has nothing left to bring in, and may be a large library.
            if self[at].is_header() && self.len() == 2 {
                break;
            }
            for other in self.imported_by(at, start).into_iter().filter(|other| *other != start) {
                needs.imported.insert(other);
                if !needs.files.contains(&other) {
                    needs.files.push(other);
                }
            }
            if done == needs.files.len() {
                self.link_one(&mut needs);
            }
        }
        needs
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.iter().position(|file| file.name == name)
    }

    fn imported_by(&self, at: usize, start: usize) -> Vec<usize> {
        let file = &self[at];
        let imports = file.outline().imports.iter();
        match file.grammar {
            Some(Grammar::C | Grammar::Cpp) => imports.filter_map(|import| self.included(at, import)).collect(),
            Some(Grammar::Python) => imports.filter_map(|import| Some(self.module(at, start, import)?.0)).collect(),
            Some(Grammar::Rust) => {
                imports.filter_map(|import| self.submodule(at, start, import)).chain(self.library(at)).collect()
            }
            Some(Grammar::Java) => Vec::new(),
            None => {
                let is_named = |other: &File| {
                    extension(&other.name) == extension(&file.name) && imports_by_words(&file.text, stem(&other.name))
                };
                (0..self.len()).filter(|other| is_named(&self[*other])).collect()
            }
        }
    }

    /// The file that an `#include` means, as an IDE's search path or a Windows file system would find it.
    pub fn included(&self, at: usize, import: &Import) -> Option<usize> {
        let written = import.name.replace('\\', "/");
        let beside = paths::join(folder(&self[at].name), &written);
        let ends_like = |name: &str, end: &str| name == end || name.ends_with(&format!("/{end}"));
        if import.is_library {
            let path = |file: &File| if file.is_provided { written.clone() } else { format!("include/{written}") };
            return self.iter().position(|file| ends_like(&file.name, &path(file)));
        }
        let file_name = paths::file_name(&written).to_lowercase();
        let rank = |other: &usize| {
            let name = &self[*other].name;
            let fits = [*name == beside, name.eq_ignore_ascii_case(&beside), ends_like(name, &written)];
            (fits, self.preference(*other, at))
        };
        let namesakes = (0..self.len()).filter(|other| ends_like(&self[*other].name.to_lowercase(), &file_name));
        namesakes.max_by_key(rank)
    }

    /// A Python module, and the folder that must be on the search path for it to be found.
    pub fn module(&self, at: usize, start: usize, import: &Import) -> Option<(usize, &str)> {
        let path = import.name.trim_start_matches('.').replace('.', "/");
        let endings = [format!("{path}.py"), paths::join(&path, "__init__.py")];
        if let Some(up) = (import.name.len() - path.len()).checked_sub(1) {
            let package = paths::join(folder(&self[at].name), &"../".repeat(up));
            let found = endings.iter().find_map(|ending| self.find(&paths::join(&package, ending)))?;
            return Some((found, folder(&self[at].name[..package.len()])));
        }
        let root = |file: &'_ File| {
            let before = endings.iter().find_map(|ending| file.name.strip_suffix(ending))?;
            (before.is_empty() || before.ends_with('/')).then(|| before.trim_end_matches('/').len())
        };
        let found = self.iter().enumerate().filter_map(|(other, file)| Some((other, &file.name[..root(file)?])));
        // A student's `old/random.py` is not what `import random` means.
        let home = folder(&self[start].name);
        let outline = self[start].outline();
        let is_added = |root: &str| {
            outline.mentions("path") && outline.strings.iter().any(|it| it.trim_matches(['.', '/']).ends_with(root))
        };
        let is_searched = |root: &str| {
            paths::is_within(home, root) || paths::file_name(root) == "src" || is_added(paths::file_name(root))
        };
        found.filter(|(_, root)| is_searched(root)).max_by_key(|(_, root)| (*root == home, root.len()))
    }

    fn submodule(&self, at: usize, start: usize, import: &Import) -> Option<usize> {
        let name = &self[at].name;
        let is_root = at == start || ["mod", "lib", "main"].contains(&stem(name));
        let home = if is_root { folder(name).into() } else { paths::join(folder(name), stem(name)) };
        let endings = [".rs", "/mod.rs"].into_iter().filter(|_| !import.is_library);
        endings.into_iter().find_map(|ending| self.find(&paths::join(&home, &format!("{}{ending}", import.name))))
    }

    /// The `lib.rs` that Cargo would build for this program.
    pub fn library(&self, at: usize) -> Option<usize> {
        let file = &self[at];
        let is_module = file.outline().imports.iter().any(|import| import.name == "lib" && !import.is_library);
        let home = folder(&file.name);
        let home = if paths::file_name(home) == "bin" { folder(home) } else { home };
        self.find(&paths::join(home, "lib.rs"))
            .filter(|library| *library != at && file.outline().can_start && !is_module)
    }

    /// Adds a C, C++ or Java file that defines something which the files so far mention.
    fn link_one(&self, needs: &mut ProgramFiles) {
        let start = &self[needs.files[0]];
        let is_java = start.grammar == Some(Grammar::Java);
        let is_linkable = |other: &usize| {
            let file = &self[*other];
            let is_alike = match (start.grammar, file.grammar) {
                (Some(ours), Some(theirs)) if ours.is_c_family() => theirs.is_c_family() && !file.is_header(),
                _ => is_java && file.grammar == start.grammar,
            };
            is_alike
                && (!file.outline().can_start
                    || file.outline().start_is_optional
                    || start.is_provided && !file.is_provided)
                && !sidework::is_editor_file(&file.name)
        };
        let others = (0..self.len()).filter(|other| !needs.files.contains(other));
        let mut others: Vec<_> = others.filter(is_linkable).take(MAX_LINKED).collect();
        others.retain(|other| needs.files.iter().any(|user| self.is_used(*other, *user)));
        others.sort_by_cached_key(|other| {
            let name = stem(&self[*other].name);
            let has_header = needs.files.iter().any(|own| stem(&self[*own].name).eq_ignore_ascii_case(name));
            std::cmp::Reverse((self[*other].is_provided, has_header, self.preference(*other, needs.files[0])))
        });
        for other in others {
            let symbols: BTreeSet<_> = self[other].symbols().collect();
            let clashes = |own: &&File| own.symbols().any(|symbol| symbols.contains(&symbol));
            let Some(own) = needs.files.iter().map(|own| &self[*own]).find(clashes) else {
                return needs.files.push(other);
            };
            let other = &self[other];
            if own.name == start.name {
                needs.unportable = Some(format!("{} was left out, since {} defines the same", other.name, own.name));
            } else if own.text != other.text && !own.is_provided {
                needs.guess = Some(format!("{} was used, and not {}, which defines the same", own.name, other.name));
            }
        }
    }

    fn is_used(&self, at: usize, user: usize) -> bool {
        let (file, user) = (&self[at], &self[user]);
        let (outline, words) = (file.outline(), &user.outline().words);
        let mentions = |name: &String| name.split("::").next().is_some_and(|name| words.contains(name));
        if file.grammar == Some(Grammar::Java) {
            let package = outline.package.rsplit('.').next().unwrap_or_default();
            let is_visible = outline.package == user.outline().package || words.contains(package);
            let is_unparsed = outline.globals.is_empty() && words.contains(stem(&file.name));
            return is_visible && (outline.globals.iter().any(mentions) || is_unparsed);
        }
        let is_called = |function: &syntax::Function| match function.owners.last() {
            _ if function.name == "main" || function.is_private => false,
            _ if function.name.starts_with("operator") && function.owners.is_empty() => words.contains("operator"),
            owner => mentions(owner.unwrap_or(&function.name)),
        };
        let is_its_header = user.is_header() && stem(&user.name).eq_ignore_ascii_case(stem(&file.name));
        let is_shared = |name: &String| user.outline().mentions("extern") || name.contains("::");
        is_its_header
            || outline.is_unparsed
            || outline.functions.iter().any(is_called)
            || outline.globals.iter().any(|name| mentions(name) && is_shared(name))
    }

    /// Higher for the likelier of several versions of a file.
    fn preference(&self, at: usize, user: usize) -> impl Ord + use<> {
        let (name, user) = (&self[at].name, &self[user].name);
        let shared = folder(name).split('/').zip(folder(user).split('/')).take_while(|(a, b)| a == b).count();
        (folder(name) == folder(user), shared, sidework::version_rank(name), std::cmp::Reverse(name.len()))
    }
}

/// For a language without a grammar: whether a line that imports something has this word.
fn imports_by_words(code: &str, module: &str) -> bool {
    code.lines().any(|line| {
        let words: Vec<_> = line.split(|c| !syntax::in_word(c)).collect();
        let imports = ["import", "from", "mod", "use", "require", "require_relative", "include"];
        words.contains(&module) && imports.iter().any(|word| words.contains(word))
    })
}
