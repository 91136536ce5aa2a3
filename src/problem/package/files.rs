//! A package's files and programs. Links are followed as long as they stay inside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::de::DeserializeOwned;

use crate::data::Data;
use crate::kinds::program::with_contest_python;
use crate::language::{Languages, Source, SourceFile};
use crate::problem::yaml::Document;
use crate::store::listing::{self, file_name, has_extension};
use crate::test::StaffProgram;
use crate::text;
use crate::units::ByteSize;

const MAX_FILES: usize = 10_000;
const MAX_TEXT: ByteSize = ByteSize::mib(1);

/// What lies beside programs and is none.
const STRAY: &[&str] = &[
    "exe", "bin", "class", "o", "pyc", "disabled", "bak", "orig", "md", "txt", "yaml", "h", "hpp", "in", "ans", "out",
];

/// Builds and starts a program that brings `build` and `run` scripts. In the sandbox no file's mode
/// can change, so `build` is handed to its interpreter and `chmod` does nothing.
const SCRIPTED: &str = r#"
[scripts]
name = "build and run scripts"
extensions = ["scripts"]
compile = ["sh", "-ec", """
if [ -f build ]; then
  mkdir .bin; cp /bin/true .bin/chmod
  interpreter=$(sed -n '1s/^#!//p' build)
  PATH="$PWD/.bin:$PATH" ${interpreter:-sh} ./build
  rm -r .bin
fi
[ -f run ] || ! echo 'build made no file called run' >&2"""]
run = "{main}"
"#;

#[derive(Clone, Debug)]
pub struct Files {
    pub dir: PathBuf,
    /// `dir` without links.
    real: PathBuf,
    /// Each `{{name}}`, with what stands for it.
    constants: Vec<(String, String)>,
    pub languages: Languages,
}

impl Files {
    pub fn new(dir: &Path, constants: Vec<(String, String)>, languages: &Languages) -> Result<Self> {
        Ok(Self { dir: dir.into(), real: dir.canonicalize()?, constants, languages: languages.clone() })
    }

    /// Where a path leads, which must be inside the package.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let real = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        // A contest's validators often share one header.
        ensure!(
            real.starts_with(&self.real) || is_header(path) && is_header(&real) && real.is_file(),
            "{} is a link that leads out of the package; put a copy in its place",
            path.display()
        );
        Ok(real)
    }

    /// The entries of one of its folders, in the format's order. A missing folder has none.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let dir = self.dir.join(folder);
        if !dir.is_dir() {
            return Ok(Vec::new());
        }
        self.resolve(&dir)?;
        let is_leftover = |path: &Path| path.ends_with("__pycache__") || file_name(path).ends_with('~');
        Ok(listing::list(&dir)?.into_iter().filter(|path| !is_leftover(path)).sorted().collect())
    }

    /// A path's name within the package.
    pub fn name<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.dir).unwrap_or(path)
    }

    pub fn label(&self, path: &Path) -> String {
        self.name(path).display().to_string()
    }

    /// The entries of a folder that may be programs.
    pub fn programs(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let is_program = |path: &PathBuf| match &*file_name(path) {
            _ if path.is_dir() => listing::list(path).is_ok_and(|all| !all.is_empty()),
            "README" | "Makefile" | "LICENSE" => false,
            _ => !STRAY.iter().any(|extension| has_extension(path, extension)),
        };
        Ok(self.list(folder)?.into_iter().filter(is_program).collect())
    }

    /// A file, or every file beneath a folder, by its name from there.
    pub fn beneath(&self, path: &Path) -> Result<Vec<SourceFile>> {
        let top = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let (mut files, mut pending, mut seen) = (Vec::new(), vec![path.to_path_buf()], 0);
        while let Some(next) = pending.pop() {
            seen += 1;
            ensure!(seen <= MAX_FILES, "{} has more than {MAX_FILES} files", path.display());
            let real = self.resolve(&next)?;
            if real.is_dir() {
                pending.extend(self.list(self.name(&next))?);
            } else if real.is_file() {
                files.push(SourceFile::new(next.strip_prefix(top)?.to_string_lossy(), Data::File(real)));
            }
        }
        Ok(files)
    }

    /// The files of a program, with the constants filled in.
    pub fn code(&self, path: &Path) -> Result<Vec<SourceFile>> {
        let mut files = self.beneath(path)?;
        for file in files.iter_mut().filter(|_| !self.constants.is_empty()) {
            if file.data.size()? <= MAX_TEXT.0
                && let Ok(text) = str::from_utf8(&file.data.bytes()?)
            {
                file.data = self.with_constants(text).into();
            }
        }
        Ok(files)
    }

    fn with_constants(&self, text: &str) -> String {
        self.constants.iter().fold(text.into(), |text, (name, value)| text.replace(name, value))
    }

    /// A YAML file's settings, if there is such a file and it has any.
    pub fn settings<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        if !path.exists() {
            return Ok(None);
        }
        Document::new(path, self.with_constants(&text::read(&self.resolve(path)?, MAX_TEXT)?))?.parse()
    }

    /// A validator or a grader.
    pub fn staff_program(&self, path: &Path) -> StaffProgram {
        let files = self.clone();
        StaffProgram::new(path, move |path| files.program(path))
    }

    fn program(&self, path: &Path) -> Result<Source> {
        ensure!(!has_extension(path, "ctd"), "`judge` does not run checktestdata scripts");
        ensure!(!has_extension(path, "viva"), "`judge` does not run VIVA scripts");
        let mut path = path.to_path_buf();
        if let [only] = &self.programs(self.name(&path))?[..]
            && only.is_dir()
        {
            path = only.clone();
        }
        let mut files = self.code(&path)?;
        if path.is_dir() && files.iter().any(|file| file.name == "build" || file.name == "run") {
            let scripted = Languages::new(SCRIPTED.parse()?, &self.dir)?;
            let source = Source::bare(scripted.get("scripts").context("no language for scripts")?, files);
            return Ok(Source { main: "run".into(), ..source });
        }
        if path.is_file() {
            let beside = self.list(self.name(&path).with_file_name(""))?;
            for header in beside.iter().filter(|path| is_header(path)) {
                files.extend(self.code(header)?);
            }
        }
        with_contest_python(Source::from_files(files, &self.languages)?, &self.languages)
    }

    /// What `include/` adds to a submission, by the id of its language.
    pub fn includes(&self) -> Result<BTreeMap<String, Vec<SourceFile>>> {
        let folders = self.list("include")?;
        let mut includes = BTreeMap::new();
        for language in self.languages.iter() {
            let named = |id: &str| folders.iter().find(|folder| language_id(&file_name(folder)) == id);
            if let Some(folder) = named(&language.id).or(named("default")) {
                includes.insert(language.id.clone(), self.code(folder)?);
            }
        }
        Ok(includes)
    }
}

fn is_header(path: &Path) -> bool {
    has_extension(path, "h") || has_extension(path, "hpp")
}

/// Our id for one of the format's language codes.
pub fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        same => same,
    }
}
