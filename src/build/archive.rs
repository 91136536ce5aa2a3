//! The JVM's class-data archive. The one that comes with Java lacks `Scanner` and what it loads,
//! which is a third of a short run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::cache::{self, BuildRecord};
use super::compile;
use super::program::{Placeholders, SHORT_MEMORY};
use super::shortcut_cache::ShortcutCache;
use crate::data::Data;
use crate::language::{Language, Source, SourceFile};
use crate::sandbox::Sandbox;
use crate::store::{Hash, Key};

const TRAINING: &str = include_str!("Training.java");
const ARCHIVE: &str = "classes.jsa";

/// `None` if the language has no use for one.
pub fn key(language: &Language) -> Option<Hash> {
    let short_run = &language.rules.short_run;
    short_run.iter().find(|word| word.contains("{archive}"))?;
    Some(Key::new("archive").hash(language.toolchain().ok()?.identity).settings(short_run).bytes(TRAINING).finish())
}

pub fn get(shortcut_cache: &ShortcutCache, sandbox: &Sandbox, language: &Arc<Language>) -> Option<PathBuf> {
    Some(shortcut_cache.get(key(language)?, |entry_dir| make(sandbox, language, entry_dir))?.join(ARCHIVE))
}

/// Lists the classes that a program of our own loads, and archives those.
fn make(sandbox: &Sandbox, language: &Arc<Language>, entry_dir: &Path) -> Result<BuildRecord> {
    let source = Source::new(language, vec![SourceFile::new("Training.java", TRAINING)])?;
    let folder = compile::lay_out(sandbox, &source)?;
    let placeholders = Placeholders { source: &source, dir: "".as_ref(), memory: SHORT_MEMORY, archive: None };
    let mut list = placeholders.command(&language.rules.short_run, compile::LIMITS)?;
    // Without the class path, so that the archive fits every program.
    let mut dump = list.clone();
    dump.argv.retain(|word| word.starts_with("-X") || *word == list.argv[0]);
    let output = format!("-XX:SharedArchiveFile={ARCHIVE}");
    dump.argv.splice(1..1, ["-Xshare:dump", "-XX:SharedClassListFile=list", &output, "-cp", ""].map(String::from));
    list.argv.insert(1, "-XX:DumpLoadedClassList=list".into());
    for step in [compile::plain_command(&source)?, list, dump] {
        ensure!(compile::run_in(sandbox, &folder, step)?.facts.succeeded());
    }
    cache::save(entry_dir, Ok(vec![(ARCHIVE.into(), Data::File(folder.path().join(ARCHIVE)))]))
}
