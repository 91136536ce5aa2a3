//! A program's files: which of them count, what language they are in, and where it starts.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use anyhow::{Context, Result};

use super::{EXECUTABLE, Fitting, Language, Languages, extension, java};
use crate::data::Data;
use crate::store::{Hash, Key};
use crate::text;
use crate::units::ByteSize;

const MAX_FILES: usize = 1000;
const MAX_CODE: ByteSize = ByteSize::mib(16);
const MAX_SIZE: ByteSize = ByteSize::mib(256);

/// What editors, archivers and build tools leave beside sources.
const LITTER: &[&str] = &["__MACOSX", "__pycache__", "node_modules", "venv", "target", "CMakeFiles"];
const BUILT: &[&str] = &["class", "o", "obj", "pyc", "exe", "gch"];

/// The files do not make one program, and a person must look.
#[derive(Debug)]
pub struct Unclear(pub String);

impl fmt::Display for Unclear {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unclear {}

macro_rules! unclear {
    ($($message:tt)*) => {
        return Err(Unclear(format!($($message)*)).into())
    };
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative, with `/` between folders.
    pub name: String,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    /// Sorted by name.
    pub files: Vec<SourceFile>,
    /// The file where the program starts.
    pub main: String,
    /// The class where it starts, in a language that has them.
    pub class: String,
    pub repairs: Vec<String>,
    pub fitting: Fitting,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, data: impl Into<Data>) -> Self {
        Self { name: name.into(), data: data.into() }
    }

    pub fn text(&self) -> Result<String> {
        Ok(text::decode(&self.data.bytes()?))
    }

    fn is_executable(&self) -> bool {
        self.data.head(4).is_ok_and(|head| head.starts_with(b"\x7fELF") || head.starts_with(b"#!"))
    }
}

impl Source {
    /// Reads a file or a folder. The error is an [`Unclear`] when the files are at fault.
    pub fn read(path: &Path, languages: &Languages) -> Result<Self> {
        Self::from_files(Self::list(path)?, languages)
    }

    /// The files at `path`. Links inside a folder are not followed: one could point at the reference.
    pub fn list(path: &Path) -> Result<Vec<SourceFile>> {
        let cannot = || format!("cannot read {}", path.display());
        let file = |name: &Path, path: &Path| SourceFile::new(name.to_string_lossy(), Data::File(path.into()));
        let meta = fs::metadata(path).with_context(cannot)?;
        if meta.is_file() {
            return Ok(vec![file(path.file_name().unwrap_or_default().as_ref(), path)]);
        }
        let (mut files, mut pending) = (Vec::new(), vec![path.to_path_buf()]);
        while let Some(dir) = pending.pop() {
            for entry in dir.read_dir().with_context(cannot)? {
                let entry = entry.with_context(cannot)?;
                let (name, kind) = (entry.file_name().to_string_lossy().into_owned(), entry.file_type()?);
                if name.starts_with('.') || LITTER.contains(&&*name) {
                    continue;
                } else if kind.is_dir() {
                    pending.push(entry.path());
                } else if kind.is_file() && !extension(&name).is_some_and(|extension| BUILT.contains(&extension)) {
                    files.push(file(entry.path().strip_prefix(path)?, &entry.path()));
                }
                if files.len() + pending.len() > MAX_FILES {
                    unclear!("it has more than {MAX_FILES} files");
                }
            }
        }
        Ok(files)
    }

    /// Works out the language from the files' names.
    pub fn from_files(files: Vec<SourceFile>, languages: &Languages) -> Result<Self> {
        Self::from_files_with(files, languages, Self::new)
    }

    /// Once the language is known, `complete` makes the source. It may add files of its own.
    pub fn from_files_with(
        mut files: Vec<SourceFile>,
        languages: &Languages,
        complete: impl FnOnce(&Arc<Language>, Vec<SourceFile>) -> Result<Self>,
    ) -> Result<Self> {
        let mut repairs = Vec::new();
        strip_common_folders(&mut files);
        mend_extensions(&mut files, languages, &mut repairs);
        let mut found: Vec<_> = files.iter().filter_map(|file| languages.of_file(&file.name)).collect();
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        let language = match found[..] {
            [language] => language,
            [] => {
                let names = list_names(files.iter());
                files.retain(SourceFile::is_executable);
                if files.is_empty() {
                    unclear!("it has no source in a known language and no Linux executable; it has {names}");
                }
                languages.get(EXECUTABLE).context("no language for executables")?
            }
            _ => {
                let code = files.iter().filter(|file| languages.of_file(&file.name).is_some());
                unclear!("it has sources in more than one language: {}", list_names(code))
            }
        };
        let mut source = complete(language, files)?;
        source.repairs.splice(0..0, repairs);
        Ok(source)
    }

    /// Files in a language that is already known.
    pub fn new(language: &Arc<Language>, files: Vec<SourceFile>) -> Result<Self> {
        let mut source = Self::without_main(language, files)?;
        if language.rules.classes { source.find_main_class() } else { source.find_main_file() }?;
        Ok(source)
    }

    /// For a caller that will say where the program starts.
    pub fn without_main(language: &Arc<Language>, mut files: Vec<SourceFile>) -> Result<Self> {
        files.sort_by(|a, b| a.name.cmp(&b.name));
        let (main, class, repairs, fitting) = Default::default();
        let mut source = Self { language: language.clone(), files, main, class, repairs, fitting };
        source.load_code()?;
        if language.rules.classes {
            source.name_after_classes()?;
        }
        Ok(source)
    }

    /// The files that are compiled, as against headers and data.
    pub fn code(&self) -> impl Iterator<Item = &SourceFile> {
        let compiled = self.files.iter().filter(|file| !self.fitting.included.contains(&file.name));
        compiled.filter(|file| self.language.id == EXECUTABLE || self.language.owns(&file.name))
    }

    /// The student's data files, under the names that they have in a run's working folder.
    pub fn data_files(&self) -> Vec<SourceFile> {
        let is_data = |file: &&SourceFile| {
            !self.language.owns(&file.name)
                && !matches!(extension(&file.name), Some("h" | "hpp"))
                && file.name != self.main
        };
        self.files.iter().filter(is_data).cloned().collect()
    }

    /// Equal for equal contents, whatever the files are called.
    pub fn hash(&self) -> Result<Hash> {
        let own = self.files.iter().filter(|file| Self::is_own(&file.name));
        let mut hashes = own.map(|file| file.data.hash()).collect::<Result<Vec<_>>>()?;
        hashes.sort();
        Ok(hashes.into_iter().fold(Key::new("source"), Key::hash).finish())
    }

    /// Reads the code once, so that what is hashed is what is built, and in the encoding that compilers take.
    fn load_code(&mut self) -> Result<()> {
        let (mut size, mut code_size) = (0, 0);
        for file in &mut self.files {
            let is_code = self.language.owns(&file.name) || matches!(extension(&file.name), Some("h" | "hpp"));
            size += file.data.size()?;
            code_size += if is_code { file.data.size()? } else { 0 };
            if size > MAX_SIZE.0 || code_size > MAX_CODE.0 {
                unclear!("it is larger than the limit of {MAX_CODE} of code and {MAX_SIZE} in all");
            }
            if is_code {
                let mut bytes = file.data.bytes()?.into_owned();
                // `javac` refuses a stray accent in a comment, which other compilers let pass.
                let refused = self.language.rules.classes && str::from_utf8(&bytes).is_err();
                if refused || encoding_rs::Encoding::for_bom(&bytes).is_some() {
                    bytes = text::decode(&bytes).into_bytes();
                    self.repairs.push(format!("saved {} as plain UTF-8", file.name));
                }
                file.data = bytes.into();
            }
        }
        Ok(())
    }

    fn find_main_file(&mut self) -> Result<()> {
        let rules = &self.language.rules;
        let code: Vec<_> = self.code().collect();
        let named = rules.mains.iter().find_map(|main| code.iter().find(|file| file.name.eq_ignore_ascii_case(main)));
        let mut found = named.map_or_else(|| code.clone(), |file| vec![file]);
        if found.len() > 1 && self.language.id != EXECUTABLE {
            let texts = code.iter().map(|file| file.text()).collect::<Result<Vec<_>>>()?;
            let links_all = rules.compile.0.iter().any(|word| word == "{sources}");
            let is_used = |at: usize| {
                let stem = Path::new(&code[at].name).file_stem().unwrap_or_default().to_string_lossy();
                texts.iter().enumerate().any(|(other, text)| other != at && imports(text, &stem))
            };
            let mut starts: Vec<_> = (0..code.len()).filter(|&at| links_all || !is_used(at)).collect();
            let defines_main = |at: &usize| rules.defines_main.last_match(&texts[*at]).is_some();
            if starts.iter().any(defines_main) {
                starts.retain(defines_main);
            } else if links_all {
                // The linker will say that there is no `main`.
                starts.truncate(1);
            }
            if !starts.is_empty() {
                found = starts.into_iter().map(|at| code[at]).collect();
            }
        }
        self.main = match found[..] {
            [main] => main.name.clone(),
            [] => unclear!("it has no {} file", rules.name),
            _ => unclear!("more than one file could be the program: {}", list_names(found.into_iter())),
        };
        Ok(())
    }

    /// Gives each file the name of its public class, as `javac` demands.
    fn name_after_classes(&mut self) -> Result<()> {
        for file in self.files.iter_mut().filter(|file| self.language.owns(&file.name)) {
            let names = java::names(&file.text()?);
            let path = Path::new(&file.name);
            if let Some(class) = names.public_class.filter(|class| path.file_stem() != Some(class.as_ref())) {
                let name = path.with_file_name(format!("{class}.java")).to_string_lossy().into_owned();
                self.repairs.push(format!("renamed {} to {name}, after its class", file.name));
                file.name = name;
            }
        }
        self.files.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(pair) = self.files.windows(2).find(|pair| pair[0].name == pair[1].name) {
            unclear!("two files hold the class in {}", pair[0].name);
        }
        Ok(())
    }

    fn find_main_class(&mut self) -> Result<()> {
        let mut mains = Vec::new();
        for file in self.code() {
            mains.extend(java::names(&file.text()?).main_classes.into_iter().map(|class| (file.name.clone(), class)));
        }
        // Among several, the usual name wins, and then a class that its file is named after.
        let rank = |(file, class): &(String, String)| {
            let class = class.rsplit('.').next();
            (class == Some("Main"), Path::new(file).file_stem().and_then(|stem| stem.to_str()) == class)
        };
        let best = mains.iter().map(rank).max();
        mains.retain(|main| Some(rank(main)) == best);
        (self.main, self.class) = match &mains[..] {
            [main] => main.clone(),
            [] => match self.code().next() {
                Some(file) => (file.name.clone(), "Main".into()),
                None => unclear!("it has no {} file", self.language.rules.name),
            },
            _ => {
                let classes: Vec<_> = mains.iter().map(|(_, class)| class.as_str()).collect();
                unclear!("more than one class has a `main`: {}", classes.join(", "))
            }
        };
        Ok(())
    }
}

fn imports(code: &str, module: &str) -> bool {
    code.lines().any(|line| {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        matches!(words.next(), Some("import" | "from" | "mod" | "pub" | "use")) && words.any(|word| word == module)
    })
}

/// People hand in the folder around their work, too.
fn strip_common_folders(files: &mut [SourceFile]) {
    while let Some((top, _)) = files.first().and_then(|file| file.name.split_once('/')) {
        let top = format!("{top}/");
        if !files.iter().all(|file| file.name.starts_with(&top)) {
            break;
        }
        files.iter_mut().for_each(|file| drop(file.name.drain(..top.len())));
    }
}

/// Mends `a.PY`, and `Main.java.txt` where nothing else is a source.
fn mend_extensions(files: &mut [SourceFile], languages: &Languages, repairs: &mut Vec<String>) {
    let has_code = files.iter().any(|file| languages.of_file(&file.name).is_some());
    for at in 0..files.len() {
        let old = &files[at].name;
        let is_text = extension(old).is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
        let name = if is_text && !has_code { &old[..old.len() - 4] } else { old };
        let Some((stem, extension)) = name.rsplit_once('.') else { continue };
        let new = format!("{stem}.{}", extension.to_lowercase());
        let is_free = files.iter().all(|file| file.name != new);
        if languages.of_file(old).is_none() && languages.of_file(&new).is_some() && is_free {
            repairs.push(format!("renamed {old} to {new}"));
            files[at].name = new;
        }
    }
}

fn list_names<'a>(files: impl Iterator<Item = &'a SourceFile>) -> String {
    let mut names: Vec<_> = files.map(|file| file.name.as_str()).collect();
    names.sort_unstable();
    if names.is_empty() { "no files".into() } else { text::excerpt(names.join(", ").as_bytes(), 1, 200) }
}
