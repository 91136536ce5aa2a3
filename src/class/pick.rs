//! Which of a student's files are the work on which problem.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::files::{self, ListedFile, Storage, UnpackBudget};
use super::options::ReadOptions;
use super::submission::{Submission, Work};
use crate::language::project::Project;
use crate::language::{litter, paths, sidework};
use crate::text;

/// No program needs these, and they can be large.
const UNUSED: &[&str] = &[
    "pdf", "doc", "docx", "odt", "rtf", "pptx", "png", "jpg", "jpeg", "gif", "heic", "mp4", "mov", "html", "md", "jar",
];
/// How many of a student's sources are searched for the names of other files.
const MAX_READ: usize = 200;
/// A data file that the code does not name comes along only up to this size.
const SMALL: u64 = 1 << 20;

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

struct ClaimedFile<'a> {
    file: ListedFile,
    claim: Option<(Claim, &'a str)>,
    /// See [`ReadOptions::may_be_work`].
    is_work: bool,
    /// Its name in the download, if a copy's suffix was taken off.
    was: Option<String>,
}

/// The files of one attempt.
pub struct AttemptFiles<'a> {
    files: Vec<ClaimedFile<'a>>,
    options: &'a ReadOptions,
    is_upload: bool,
    /// The code among the files, with the place of each.
    project: OnceCell<(Project, Vec<usize>)>,
}

impl<'a> AttemptFiles<'a> {
    pub fn new(entries: Vec<ListedFile>, is_upload: bool, options: &'a ReadOptions) -> Self {
        let mut files = Vec::new();
        for (file, was) in restore_names(files::open_archives(entries), options) {
            let is_work = options.may_be_work(&file);
            files.push(ClaimedFile { claim: claim(&file.path, options), is_work, file, was });
        }
        Self { files, options, is_upload, project: OnceCell::new() }
    }

    /// Finds the work on `problem`, and unpacks it into `dir` unless it is a file on disk already.
    pub fn work(&self, submission: &mut Submission, dir: &Path) -> Result<Work> {
        let Submission { problem, repairs, guess, .. } = submission;
        *guess = self.doubt(problem);
        let mut chosen = self.choose(problem);
        if chosen.is_empty() {
            return Ok(self.why_no_work(problem));
        }
        if chosen.len() < self.files.len() && chosen.iter().any(|at| self.files[*at].is_work) {
            self.add_unclaimed(&mut chosen);
        }
        let chosen: Vec<_> = chosen.into_iter().map(|at| &self.files[at]).collect();
        for ClaimedFile { file, was, .. } in &chosen {
            repairs.extend(was.as_ref().map(|was| format!("renamed {was} to {}", file.name())));
        }
        if let [ClaimedFile { file: file @ ListedFile { content: Storage::Disk(path), .. }, .. }] = &chosen[..]
            && path.file_name() == Some(file.name().as_ref())
        {
            return Ok(Work::Path(path.clone()));
        }
        match read(&chosen) {
            Ok(contents) => stage(&contents, dir).map(|()| Work::Path(dir.into())),
            Err(error) => Ok(Work::Review(text::excerpt(format!("{error:#}").as_bytes(), 1, 500))),
        }
    }

    pub fn has_work(&self) -> bool {
        self.files.iter().any(|file| file.is_work)
    }

    /// Whether any file is named after `problem`.
    pub fn names(&self, problem: &str) -> bool {
        let is_claimed = |file: &ClaimedFile| file.claim.is_some_and(|(_, claimed)| claimed == problem);
        self.files.iter().any(is_claimed) || !self.submitted(problem).is_empty()
    }

    /// The files that the problem's `submit` names. One in the problem's own folder comes before one in another's.
    fn submitted(&self, problem: &str) -> BTreeSet<usize> {
        let named = (0..self.files.len()).filter(|at| self.options.submits(problem, &self.files[*at].file.path));
        let named: Vec<_> = named.filter(|at| !matches!(self.files[*at].file.content, Storage::Link)).collect();
        let folder = |at: &usize| self.files[*at].claim.filter(|(claim, _)| *claim == Claim::Folder).map(|it| it.1);
        let has_own_folder = self.files.iter().any(|it| it.is_work && it.claim == Some((Claim::Folder, problem)));
        let counts = |at: &&usize| match folder(at) {
            Some(own) if own == problem => true,
            _ if has_own_folder => false,
            // Every problem has a `main.c` of its own.
            Some(other) => {
                let file = &self.files[**at].file;
                self.options.submits(other, file.name()) && !file.stem().eq_ignore_ascii_case("main")
            }
            None => true,
        };
        named.iter().filter(counts).copied().collect()
    }

    /// Why it is in doubt that these files are the work on `problem`. The folder `lab3` also serves `lab3-style`.
    fn doubt(&self, problem: &str) -> Option<String> {
        let is_in_another = |it: &&ClaimedFile| {
            it.claim.is_some_and(|(claim, other)| claim == Claim::Folder && !paths::mentions(problem, other))
        };
        let file = self.submitted(problem).into_iter().map(|at| &self.files[at]).find(is_in_another)?;
        Some(format!("{} was taken for the work on {problem} too", file.file.path))
    }

    /// The places of the files that a program may need, and that `is_wanted` holds for.
    fn usable(&self, is_wanted: impl Fn(&ClaimedFile) -> bool) -> BTreeSet<usize> {
        let is_usable = |it: &ClaimedFile| {
            let extension = it.file.extension();
            it.is_work || !UNUSED.contains(&&*extension) && !litter::is_built(&extension)
        };
        (0..self.files.len()).filter(|at| is_usable(&self.files[*at]) && is_wanted(&self.files[*at])).collect()
    }

    fn choose(&self, problem: &str) -> BTreeSet<usize> {
        let submitted = self.submitted(problem);
        if submitted.is_empty() { self.choose_by_name(problem) } else { &submitted | &self.choose_by_name(problem) }
    }

    fn choose_by_name(&self, problem: &str) -> BTreeSet<usize> {
        let has_work = |files: &BTreeSet<usize>| files.iter().any(|at| self.files[*at].is_work);
        let is_file = |it: &ClaimedFile| it.is_work || !matches!(it.file.content, Storage::Link);
        let is_claimed = |it: &ClaimedFile| it.claim.is_some_and(|(_, name)| name == problem);
        let is_free = |it: &ClaimedFile| it.claim.is_none_or(|(claim, _)| claim == Claim::Mention);
        let claimed = self.usable(|it| is_claimed(it) && is_file(it));
        let free = self.usable(|it| self.options.takes_any_file() && is_free(it) && is_file(it));
        let is_named = claimed.iter().any(|at| self.files[*at].is_work && !is_free(&self.files[*at]));
        let unclaimed = self.usable(|it| self.options.takes_any_file() && it.claim.is_none());
        if !is_named && (has_work(&unclaimed) || has_work(&(&free & &claimed))) {
            return self.with_helpers(&claimed | &free);
        }
        if has_work(&claimed) {
            return self.with_helpers(claimed);
        }
        // An executable has no extension.
        let is_executable = |it: &ClaimedFile| match it.file.content {
            Storage::Link => it.claim.is_some(),
            _ => it.file.head(4).is_ok_and(|head| head == b"\x7fELF" || head.starts_with(b"#!")),
        };
        let named = self.usable(|it| is_claimed(it) && !is_free(it) && is_executable(it));
        let may_be_any = |it: &ClaimedFile| self.options.takes_any_file() && is_free(it) && is_executable(it);
        if named.is_empty() { self.usable(may_be_any) } else { named }
    }

    fn project(&self) -> &(Project, Vec<usize>) {
        self.project.get_or_init(|| {
            let is_code = |it: &ClaimedFile| self.options.is_code(&it.file);
            let places: Vec<_> = self.usable(is_code).into_iter().take(MAX_READ).collect();
            (Project(places.iter().map(|at| self.files[*at].file.as_code()).collect()), places)
        })
    }

    /// Adds the files that the work needs, whatever they are named after, and unclaimed programs that need the work.
    fn with_helpers(&self, mut work: BTreeSet<usize>) -> BTreeSet<usize> {
        if self.usable(|_| true).is_subset(&work) {
            return work;
        }
        let (project, places) = self.project();
        let needs = |start: usize| project.needs(start).files.into_iter().map(|at| places[at]).collect::<BTreeSet<_>>();
        let named = work.clone();
        for (start, at) in places.iter().enumerate() {
            if named.contains(at) || self.files[*at].claim.is_none() && !needs(start).is_disjoint(&named) {
                work.extend(needs(start));
            }
        }
        work
    }

    /// The files that are the work on some problem.
    fn taken(&self) -> BTreeSet<usize> {
        self.options.known().flat_map(|problem| self.choose(problem)).collect()
    }

    /// Adds data files, and sources that are named after no problem: one of those may be the real work.
    fn add_unclaimed(&self, work: &mut BTreeSet<usize>) {
        let is_readable = |it: &ClaimedFile| !matches!(it.file.content, Storage::Link | Storage::Refused(_));
        let sources = &self.usable(|it| it.is_work && is_readable(it) && it.claim.is_none()) - &*work;
        let data = &self.usable(|it| !it.is_work && is_readable(it)) - &*work;
        if !sources.is_empty() {
            work.extend(self.with_helpers(&sources - &self.taken()));
        }
        if !data.is_empty() {
            let code: String = work.iter().take(MAX_READ).map(|at| self.files[*at].file.peek()).collect();
            let is_small = |file: &ListedFile| file.head(SMALL + 1).is_ok_and(|head| head.len() as u64 <= SMALL);
            let is_wanted =
                |it: &ClaimedFile| code.contains(it.file.name()) || it.claim.is_none() && is_small(&it.file);
            work.extend(data.into_iter().filter(|at| is_wanted(&self.files[*at])));
        }
    }

    /// Why there is no work on `problem`.
    fn why_no_work(&self, problem: &str) -> Work {
        let list = |wanted: &dyn Fn(&ClaimedFile) -> bool| {
            let paths: Vec<_> = self.files.iter().filter(|it| wanted(it)).map(|it| it.file.path.as_str()).collect();
            (!paths.is_empty()).then(|| text::excerpt(paths.join(", ").as_bytes(), 1, 200))
        };
        let taken: HashSet<_> = self.taken().into_iter().map(|at| self.files[at].file.path.as_str()).collect();
        let is_boilerplate = |file: &ListedFile| !self.is_upload && sidework::is_boilerplate(&file.path);
        let may_hide_code =
            |it: &ClaimedFile| sidework::may_hide_code(&it.file.path) && !taken.contains(&*it.file.path);
        let is_expected = self.is_upload && self.options.takes_any_file();
        let is_alone = |it: &ClaimedFile| self.usable(|other| other.is_work && other.claim == it.claim).len() == 1;
        let is_misplaced =
            |it: &ClaimedFile| self.options.problem_named(it.file.stem()) == Some(problem) && is_alone(it);
        let reason = if let Some(files) = list(&|it| it.is_work && !taken.contains(&*it.file.path)) {
            format!("cannot tell whether this is the work on {problem}: {files}")
        } else if let Some(files) = list(&|it| it.is_work && (is_expected || is_misplaced(it))) {
            format!("the files are named after another problem: {files}")
        } else if let Some(files) = list(&|it| match it.claim {
            Some((_, claimed)) => claimed == problem,
            None => taken.is_empty() && !is_boilerplate(&it.file) || may_hide_code(it),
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

fn claim<'a>(path: &str, options: &'a ReadOptions) -> Option<(Claim, &'a str)> {
    let folders = paths::folder(path);
    let name = paths::file_name(path);
    let stem = paths::stem(path);
    let folder = folders.split('/').find_map(|folder| options.problem_named(folder));
    let file = || [name, stem, name.split('.').next()?].into_iter().find_map(|name| options.problem_named(name));
    let mention = || [stem].into_iter().chain(folders.rsplit('/')).find_map(|part| mentioned_problem(part, options));
    (folder.map(|problem| (Claim::Folder, problem)))
        .or_else(|| Some((Claim::File, file()?)))
        .or_else(|| Some((Claim::File, options.known().find(|problem| options.submits(problem, path))?)))
        .or_else(|| Some((Claim::Mention, mention()?)))
}

/// The one problem that `name` mentions. `lab3-function` is not also a mention of `lab3`.
fn mentioned_problem<'a>(name: &str, options: &'a ReadOptions) -> Option<&'a str> {
    let found: Vec<_> = options.known().filter(|problem| paths::mentions(name, problem)).collect();
    found.iter().copied().find(|longest| found.iter().all(|other| paths::mentions(longest, other)))
}

/// Undoes `Main-2.java` and `main (1).py`, where the shorter name is expected and the longer is not.
fn restore_names(files: Vec<ListedFile>, options: &ReadOptions) -> Vec<(ListedFile, Option<String>)> {
    let mut code = String::new();
    if files.iter().any(|file| without_suffix(file.stem()).is_some()) {
        code.extend(files.iter().filter(|file| options.may_be_work(file)).take(MAX_READ).map(ListedFile::peek));
    }
    let mentioned: HashSet<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    // Among these are the names of the files that the code includes or opens.
    let quoted: HashSet<_> = code.split(['"', '\'', '/', '<', '>']).collect();
    let restore = |mut file: ListedFile| {
        let is_expected = |stem: &&str| {
            let is_usual = stem.eq_ignore_ascii_case("main") || options.problem_named(stem).is_some();
            let is_meant = options.problem_named(file.stem()).is_some() || quoted.contains(file.name());
            !is_meant && (is_usual || mentioned.contains(stem))
        };
        let Some(stem) = without_suffix(file.stem()).filter(is_expected) else { return (file, None) };
        let was = file.name().to_string();
        let start = file.path.len() - was.len();
        file.path.replace_range(start + stem.len()..start + file.stem().len(), "");
        (file, Some(was))
    };
    files.into_iter().map(restore).collect()
}

pub fn without_suffix(stem: &str) -> Option<&str> {
    let is_count = |text: &str| (1..=2).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_uuid = |text: &str| text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12]);
    let by_canvas = stem.rsplit_once('-').filter(|it| is_count(it.1));
    let by_browser = || stem.strip_suffix(')')?.rsplit_once('(').filter(|it| is_count(it.1));
    let by_uuid = || stem.split_at_checked(stem.len().checked_sub(37)?).filter(|it| is_uuid(it.1));
    let shorter = by_canvas.or_else(by_browser).or_else(by_uuid)?.0.trim_end();
    (!shorter.is_empty()).then(|| without_suffix(shorter).unwrap_or(shorter))
}

/// The files' bytes by path. An error is the student's.
fn read<'a>(files: &[&'a ClaimedFile]) -> Result<BTreeMap<&'a str, Vec<u8>>> {
    let mut budget = UnpackBudget::FULL;
    let mut contents = BTreeMap::<&str, Vec<u8>>::new();
    for ClaimedFile { file, .. } in files {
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

/// Drops a top folder whose files are all copies, as when an archive lies beside its own unpacked files.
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
