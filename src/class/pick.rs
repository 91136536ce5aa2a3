//! Which of a student's files are the work on which problem.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::files::{self, Budget, Content, Entry};
use super::{Options, Submission, Work, names};
use crate::text;

/// No program needs these, and they can be large.
const UNUSED: &[&str] = &[
    "pdf", "doc", "docx", "odt", "rtf", "pptx", "png", "jpg", "jpeg", "gif", "heic", "mp4", "mov", "html", "md", "jar",
    "class", "exe", "o", "obj", "pdb", "pyc",
];
/// How many of a student's sources are searched for the names of other files.
const MAX_READ: usize = 64;
const BUILD_FOLDERS: &[&str] = &["venv", "target", "CMakeFiles"];
/// A student's repository can be a copy of the public course.
const COURSE_FOLDERS: &[&str] = &["problems/", "testdata/", "results/", "starter/"];

/// What a file's path says about its problem. The weakest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// `my_lab3_final.py`
    Mention,
    /// `lab3.py`
    File,
    /// `lab3/main.py`
    Folder,
}

struct Claimed<'a> {
    file: Entry,
    claim: Option<(Claim, &'a str)>,
    /// Its name in the download, if a copy's suffix was taken off.
    was: Option<String>,
}

/// The files of one attempt.
pub struct Files<'a> {
    files: Vec<Claimed<'a>>,
    options: &'a Options,
    is_upload: bool,
}

impl<'a> Files<'a> {
    pub fn new(entries: Vec<Entry>, is_upload: bool, options: &'a Options) -> Self {
        let mut entries = files::open_archives(entries);
        let courses: Vec<_> = entries.iter().filter_map(|file| file.path.strip_suffix("judge.toml")).collect();
        let unwanted: Vec<_> = courses
            .iter()
            .take(8)
            .flat_map(|root| COURSE_FOLDERS.iter().map(move |it| format!("{root}{it}")))
            .collect();
        entries.retain(|file| {
            !unwanted.iter().any(|folder| file.path.starts_with(folder))
                && !file
                    .path
                    .split('/')
                    .any(|part| BUILD_FOLDERS.contains(&part) && options.problem_named(part).is_none())
        });
        let files = restore_names(entries, options)
            .into_iter()
            .map(|(file, was)| Claimed { claim: claim(&file.path, options), file, was })
            .collect();
        Self { files, options, is_upload }
    }

    /// Finds the work on `problem`, and unpacks it into `dir` unless it is a file on disk already.
    pub fn work(&self, submission: &mut Submission, dir: &Path) -> Result<Work> {
        let Submission { problem, repairs, .. } = submission;
        let chosen = self.choose(problem);
        if chosen.is_empty() {
            return Ok(self.excuse(problem));
        }
        for Claimed { file, was, .. } in &chosen {
            repairs.extend(was.as_ref().map(|was| format!("renamed {was} to {}", file.name())));
        }
        if let [Claimed { file: file @ Entry { content: Content::Disk(path), .. }, .. }] = &chosen[..]
            && path.file_name() == Some(file.name().as_ref())
        {
            return Ok(Work::Path(path.clone()));
        }
        match read(&chosen) {
            Ok(contents) => stage(&contents, dir).map(|()| Work::Path(dir.into())),
            Err(error) => Ok(Work::Review(text::excerpt(format!("{error:#}").as_bytes(), 1, 500))),
        }
    }

    /// Whether any file is named after `problem`.
    pub fn names(&self, problem: &str) -> bool {
        self.files.iter().any(|file| file.claim.is_some_and(|(_, claimed)| claimed == problem))
    }

    fn is_work(&self, file: &Claimed) -> bool {
        self.options.may_be_work(&file.file)
    }

    fn choose(&self, problem: &str) -> Vec<&Claimed<'a>> {
        let usable = || self.files.iter().filter(|it| !UNUSED.contains(&&*it.file.extension()) || self.is_work(it));
        let claiming = |least| -> Vec<_> {
            usable().filter(|it| it.claim.is_some_and(|(claim, name)| claim >= least && name == problem)).collect()
        };
        let has_work = |files: &[&Claimed]| files.iter().any(|file| self.is_work(file));
        let (named, mentioned) = (claiming(Claim::File), claiming(Claim::Mention));
        let free: Vec<_> = usable()
            .filter(|it| it.claim.is_none_or(|(claim, name)| claim == Claim::Mention && name == problem))
            .collect();
        if has_work(&named) {
            self.with_helpers(named, free)
        } else if self.options.takes_any_file() && has_work(&free) {
            usable().filter(|it| it.claim.is_none_or(|(claim, _)| claim == Claim::Mention)).collect()
        } else if has_work(&mentioned) {
            self.with_helpers(mentioned, free.into_iter().filter(|it| it.claim.is_none()).collect())
        } else {
            // An executable has no extension.
            let pool = if named.is_empty() && self.options.takes_any_file() { free } else { named };
            let is_executable = |it: &&Claimed| match it.file.content {
                Content::Link => it.claim.is_some(),
                _ => it.file.head(4).is_ok_and(|head| head == b"\x7fELF" || head.starts_with(b"#!")),
            };
            pool.into_iter().filter(is_executable).collect()
        }
    }

    /// Adds the files that the work refers to, directly or not, and a `main` file that refers to the work.
    fn with_helpers<'s>(&self, mut work: Vec<&'s Claimed<'a>>, mut free: Vec<&'s Claimed<'a>>) -> Vec<&'s Claimed<'a>> {
        let kinds: HashSet<_> = work.iter().map(|it| it.file.extension()).collect();
        free.retain(|it| !self.is_work(it) || kinds.contains(&it.file.extension()));
        let mut at = 0;
        while at < work.len().min(MAX_READ) && !free.is_empty() {
            let (text, stem) = (work[at].file.peek(), work[at].file.stem());
            let (mentioned, quoted) = (words(&text), quoted(&text));
            work.extend(free.extract_if(.., |it| match it.file.stem() {
                "main" | "Main" => words(&it.file.peek()).contains(stem),
                "mod" | "__init__" => it.file.path.split('/').any(|part| mentioned.contains(part)),
                helper => mentioned.contains(helper) || quoted.contains(it.file.name()),
            }));
            at += 1;
        }
        work
    }

    /// Why there is no work on `problem`.
    fn excuse(&self, problem: &str) -> Work {
        let list = |wanted: &dyn Fn(&Claimed) -> bool| {
            let paths: Vec<_> = self.files.iter().filter(|it| wanted(it)).map(|it| it.file.path.as_str()).collect();
            (!paths.is_empty()).then(|| text::excerpt(paths.join(", ").as_bytes(), 1, 200))
        };
        let taken: HashSet<_> =
            (self.options.known().flat_map(|problem| self.choose(problem))).map(|it| it.file.path.as_str()).collect();
        let is_boilerplate = |file: &Entry| {
            !self.is_upload && (file.extension() == "md" || ["", "toml", "json", "yml"].contains(&&*file.extension()))
        };
        let is_expected = self.is_upload && self.options.takes_any_file();
        let reason = if let Some(files) = list(&|it| self.is_work(it) && !taken.contains(&*it.file.path)) {
            format!("cannot tell whether this is the work on {problem}: {files}")
        } else if let Some(files) = list(&|it| is_expected && self.is_work(it)) {
            format!("the files are named after another problem: {files}")
        } else if let Some(files) = list(&|it| match it.claim {
            Some((_, claimed)) => claimed == problem,
            None => taken.is_empty() && !is_boilerplate(&it.file),
        }) {
            format!("there is no source in a known language, only {files}")
        } else if is_expected {
            "it has no files, or only an empty archive".into()
        } else {
            return Work::Missing;
        };
        Work::Review(reason)
    }
}

fn words(text: &str) -> HashSet<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').collect()
}

/// Among these are the names of the files that `text` includes or opens.
fn quoted(text: &str) -> HashSet<&str> {
    text.split(['"', '\'', '/', '<', '>']).collect()
}

fn claim<'a>(path: &str, options: &'a Options) -> Option<(Claim, &'a str)> {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let folder = folders.split('/').find_map(|folder| options.problem_named(folder));
    let file = || [name, stem, name.split('.').next()?].into_iter().find_map(|name| options.problem_named(name));
    let mention = || [stem].into_iter().chain(folders.rsplit('/')).find_map(|part| mentioned_problem(part, options));
    (folder.map(|problem| (Claim::Folder, problem)))
        .or_else(|| Some((Claim::File, file()?)))
        .or_else(|| Some((Claim::Mention, mention()?)))
}

/// The one problem that `name` mentions. `lab3-function` is not also a mention of `lab3`.
fn mentioned_problem<'a>(name: &str, options: &'a Options) -> Option<&'a str> {
    let holds = |whole: &[String], part: &[String]| !part.is_empty() && whole.windows(part.len()).any(|it| it == part);
    let tokens = names::tokens(name);
    let found: Vec<_> =
        options.known().map(|problem| (problem, names::tokens(problem))).filter(|it| holds(&tokens, &it.1)).collect();
    found.iter().find(|(_, longest)| found.iter().all(|(_, other)| holds(longest, other))).map(|it| it.0)
}

/// Undoes `Main-2.java` and `main (1).py`, where the shorter name is expected and the longer is not.
fn restore_names(files: Vec<Entry>, options: &Options) -> Vec<(Entry, Option<String>)> {
    let mut code = String::new();
    if files.iter().any(|file| without_suffix(file.stem()).is_some()) {
        code.extend(files.iter().filter(|file| options.may_be_work(file)).take(MAX_READ).map(Entry::peek));
    }
    let (mentioned, quoted) = (words(&code), quoted(&code));
    let restore = |mut file: Entry| {
        let is_expected = |stem: &&str| {
            let is_usual = stem.eq_ignore_ascii_case("main") || options.problem_named(stem).is_some();
            let is_meant = options.problem_named(file.stem()).is_some() || quoted.contains(file.name());
            !is_meant && (is_usual || mentioned.contains(stem))
        };
        let Some(stem) = without_suffix(file.stem()).filter(is_expected) else { return (file, None) };
        let (was, start) = (file.name().to_string(), file.path.len() - file.name().len());
        file.path.replace_range(start + stem.len()..start + file.stem().len(), "");
        (file, Some(was))
    };
    files.into_iter().map(restore).collect()
}

fn without_suffix(stem: &str) -> Option<&str> {
    let is_count = |text: &str| (1..=2).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_uuid = |text: &str| text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]);
    let by_canvas = stem.rsplit_once('-').filter(|it| is_count(it.1));
    let by_browser = || stem.strip_suffix(')')?.rsplit_once('(').filter(|it| is_count(it.1));
    let by_uuid = || stem.split_at_checked(stem.len().checked_sub(37)?).filter(|it| is_uuid(it.1));
    let shorter = by_canvas.or_else(by_browser).or_else(by_uuid)?.0.trim_end();
    (!shorter.is_empty()).then(|| without_suffix(shorter).unwrap_or(shorter))
}

/// The files' bytes by path. An error is the student's.
fn read<'a>(files: &[&'a Claimed]) -> Result<BTreeMap<&'a str, Vec<u8>>> {
    let (mut budget, mut contents) = (Budget::default(), BTreeMap::<&str, Vec<u8>>::new());
    for Claimed { file, .. } in files {
        let bytes = budget.read(file).with_context(|| format!("cannot use {}", file.path))?;
        let known = contents.entry(&file.path).or_insert_with(|| bytes.clone());
        anyhow::ensure!(*known == bytes, "there are two versions of {}", file.path);
    }
    let mut folders = contents.keys().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
    if let Some(path) = folders.find(|folder| contents.contains_key(folder)) {
        anyhow::bail!("{path} is both a file and a folder");
    }
    drop_copied_folders(&mut contents);
    Ok(contents)
}

/// An archive that lies beside its own unpacked files says nothing new.
fn drop_copied_folders(contents: &mut BTreeMap<&str, Vec<u8>>) {
    let is_copy =
        |path: &str, bytes| path.match_indices('/').any(|(at, _)| contents.get(&path[at + 1..]) == Some(bytes));
    let top = |path: &str| path.split('/').next().map(String::from);
    let needed: HashSet<_> =
        contents.iter().filter(|(path, bytes)| !is_copy(path, *bytes)).map(|it| top(it.0)).collect();
    contents.retain(|path, _| needed.contains(&top(path)));
}

fn stage(contents: &BTreeMap<&str, Vec<u8>>, dir: &Path) -> Result<()> {
    contents.iter().try_for_each(|(name, bytes)| {
        let path = dir.join(name);
        fs::create_dir_all(path.parent().unwrap_or(dir))
            .and_then(|()| OpenOptions::new().write(true).create_new(true).mode(0o700).open(&path)?.write_all(bytes))
            .with_context(|| format!("cannot unpack to {}", path.display()))
    })
}
