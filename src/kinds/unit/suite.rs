//! The files in `samples/` and `tests/`, and which of them a test's build and run may see.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::language::{Source, SourceFile, paths};
use crate::store::{Hash, Key};
use crate::syntax::Grammar;

pub const PUBLIC: &str = "samples";
pub const HIDDEN: &str = "tests";

/// Each file is named from the problem's folder, as in `tests/basics/test_stack.py`.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// The public ones first.
    pub files: Vec<SourceFile>,
    /// The names of the groups.
    pub groups: Vec<String>,
}

/// What the tests of one folder see of a suite.
pub struct View<'a> {
    /// `samples`, `tests` or `tests/GROUP`.
    pub folder: &'a str,
    /// Those of `samples/`, and then of each folder down to its own. So a public test sees no hidden file.
    pub files: Vec<&'a SourceFile>,
    suite: &'a Suite,
}

impl Suite {
    /// `dirs` are the problem's folder and then its parents'. A nearer file replaces a farther one.
    pub fn read(dirs: &[PathBuf], groups: Vec<String>) -> Result<Self> {
        let mut files = BTreeMap::new();
        for dir in dirs.iter().rev() {
            for folder in [PUBLIC, HIDDEN].into_iter().filter(|folder| dir.join(folder).is_dir()) {
                for file in Source::list(&dir.join(folder))? {
                    files.insert(format!("{folder}/{}", file.name), file.data);
                }
            }
        }
        Ok(Self { files: files.into_iter().map(|(name, data)| SourceFile::new(name, data)).collect(), groups })
    }

    pub fn is_hidden(file: &str) -> bool {
        !file.starts_with(PUBLIC)
    }

    /// Whether it is code with the name of one of these files, which students hand in.
    pub fn is_copy(file: &str, submitted: &[String]) -> bool {
        let name = paths::file_name(file);
        let is_code = Grammar::of_extension(paths::extension(name)).is_some();
        is_code && !["__init__.py", "mod.rs"].contains(&name) && submitted.iter().any(|it| paths::file_name(it) == name)
    }

    pub fn hash<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> Result<Hash> {
        let add = |key: Key, file: &SourceFile| Ok(key.bytes(&file.name).hash(file.data.hash()?));
        files.into_iter().try_fold(Key::new("unit tests"), add).map(Key::finish)
    }

    /// The group whose folder a file is in.
    pub fn group_of(&self, file: &str) -> Option<&String> {
        let (folder, _) = file.strip_prefix(HIDDEN)?.strip_prefix('/')?.split_once('/')?;
        self.groups.iter().find(|group| group.eq_ignore_ascii_case(folder))
    }

    pub fn folder_of<'a>(&self, file: &'a str) -> &'a str {
        match self.group_of(file) {
            Some(group) => &file[..HIDDEN.len() + 1 + group.len()],
            None if Self::is_hidden(file) => HIDDEN,
            None => PUBLIC,
        }
    }

    pub fn view<'a>(&'a self, file: &'a str) -> View<'a> {
        let folder = self.folder_of(file);
        let is_seen = |other: &str| other == PUBLIC || other == folder || other == HIDDEN && folder != PUBLIC;
        let mut files: Vec<_> = self.files.iter().filter(|file| is_seen(self.folder_of(&file.name))).collect();
        files.sort_by_key(|file| (Self::is_hidden(&file.name), self.group_of(&file.name).is_some()));
        View { folder, files, suite: self }
    }
}

impl<'a> View<'a> {
    pub fn is_in_own_folder(&self, file: &str) -> bool {
        self.suite.folder_of(file) == self.folder
    }

    /// A file's name from its folder, as in `data/words.txt`.
    pub fn short_name<'n>(&self, file: &'n str) -> &'n str {
        &file[self.suite.folder_of(file).len() + 1..]
    }

    /// The files as if they lay in one folder, where a nearer one replaces a farther one.
    pub fn merged(&self) -> BTreeMap<&'a str, &'a SourceFile> {
        self.files.iter().map(|file| (self.short_name(&file.name), *file)).collect()
    }

    /// What a run's working folder holds: `work`, and the files where they lie in the problem. Those that are not
    /// code with one of these `extensions` also lie at the top, where a test that runs in its own folder opens them.
    pub fn working_folder(&self, work: &[SourceFile], extensions: &[&str]) -> Vec<SourceFile> {
        let is_data = |name: &&str| !extensions.contains(&paths::extension(name));
        let data = self.merged().into_iter().filter(|(name, _)| is_data(name));
        let named = work.iter().chain(self.files.iter().copied()).map(|file| (&*file.name, file));
        let files: BTreeMap<_, _> = data.chain(named).collect();
        files.into_iter().map(|(name, file)| SourceFile::new(name, file.data.clone())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_sees_the_public_files_and_the_folders_down_to_its_own() {
        let names = ["samples/a", "tests/b", "tests/data/c", "tests/easy/a", "tests/hard/e"];
        let files = names.iter().map(|name| SourceFile::new(*name, "")).collect();
        let suite = Suite { files, groups: vec!["easy".into(), "hard".into()] };
        let seen = |file| suite.view(file).files.iter().map(|file| &*file.name).collect::<Vec<_>>();
        assert_eq!(seen("samples/a"), names[..1]);
        assert_eq!(seen("tests/data/c"), names[..3]);
        assert_eq!(seen("tests/easy/a"), names[..4]);
        assert_eq!(suite.view("tests/easy/a").merged()["a"].name, "tests/easy/a");
    }
}
