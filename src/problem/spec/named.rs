//! Named tests: a YAML file in `samples/` or `tests/`.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::raw::ListOrMap;
use crate::data::Data;
use crate::language::{SourceFile, paths};
use crate::problem::checked::{NamedTest, StoredTest};
use crate::problem::yaml::Document;
use crate::store::listing::{file_name, has_extension, list};
use crate::test::saved::Cleanup;
use crate::test::{AnswerForm, Compare, SAMPLES, Setup, Test};
use crate::text;

/// Where an export keeps its named tests' data.
const EXPORTED_FILES: &str = "files";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a test, like `{ arguments: [3], input: abc, answer: def }`")]
struct RawTest {
    arguments: Option<Vec<String>>,
    input: Option<Content>,
    answer: Option<Content>,
    exit: Option<u8>,
    files: Option<ListOrMap<Content>>,
    writes: Option<ListOrMap<Content>>,
    group: Option<String>,
}

#[derive(Deserialize)]
#[serde(remote = "Self", rename_all = "lowercase")]
enum Content {
    #[serde(skip)]
    Text(String),
    File(String),
    Contains(String),
    Matches(String),
}

/// What a problem says that its named tests depend on.
pub struct Context<'a> {
    /// Without one to repair them for, files are used as they are.
    pub compare: Option<&'a Compare>,
    pub arguments: &'a [String],
    pub writes: &'a [String],
    pub provided: &'a [SourceFile],
}

/// The tests in one file.
#[derive(Default)]
pub struct NamedTests {
    /// Each is in the samples' group so far, with the group that it states.
    pub tests: Vec<(StoredTest, Option<String>)>,
    /// The files that they use.
    pub used: Vec<PathBuf>,
}

pub fn is_yaml(path: &Path) -> bool {
    (has_extension(path, "yaml") || has_extension(path, "yml")) && path.is_file()
}

pub fn read(path: &Path, context: &Context) -> Result<NamedTests> {
    let document = Document::read(path)?;
    document.refuse_respelt_integers()?;
    let mut reader = Reader { path, context, used: Vec::new() };
    let mut tests = Vec::new();
    for (name, raw) in document.parse::<Option<IndexMap<String, Option<RawTest>>>>()?.unwrap_or_default() {
        let mut raw = raw.unwrap_or_default();
        let group = raw.group.take();
        tests.push((reader.test(&name, raw).map_err(|why| document.fault(&[&name], format!("{why:#}")))?, group));
    }
    Ok(NamedTests { tests, used: reader.used })
}

struct Reader<'a> {
    path: &'a Path,
    context: &'a Context<'a>,
    used: Vec<PathBuf>,
}

impl Reader<'_> {
    fn test(&mut self, name: &str, raw: RawTest) -> Result<StoredTest> {
        ensure!(!name.trim().is_empty() && !name.contains(char::is_control), "a test's name is one line of text");
        let arguments = raw.arguments.unwrap_or_else(|| self.context.arguments.into());
        ensure!(!arguments.iter().any(|word| word.contains('\0')), "an argument cannot hold a zero byte");
        let input = raw.input.map(|content| self.data(content)).transpose()?.unwrap_or_default();
        let mut setup = Setup { arguments, stdin: Some(input.clone()), ..Setup::default() };
        for (name, content) in raw.files.into_iter().flat_map(|files| files.0) {
            let content = content.unwrap_or_else(|| Content::File(name.clone()));
            let name = if paths::check_relative(&name).is_ok() { &name } else { paths::file_name(&name) };
            setup.files.push(self.file(name, content)?);
        }
        let mut writes = if raw.writes.is_none() { self.context.writes.to_vec() } else { Vec::new() };
        for (name, content) in raw.writes.into_iter().flat_map(|writes| writes.0) {
            paths::check_relative(&name).map_err(|why| anyhow!(why))?;
            match content {
                Some(content) => setup.writes.push(self.file(&name, content)?),
                None => writes.push(name),
            }
        }
        setup.patterns = writes.iter().filter(|name| name.contains('*')).cloned().collect();
        // Beside files that fit it, a pattern only says that there are no others.
        writes.retain(|pattern| !setup.writes.iter().any(|file| paths::fits(&file.name, pattern)));
        let answer = match raw.answer {
            Some(Content::Matches(pattern)) => {
                regex_lite::Regex::new(&pattern).map_err(|why| anyhow!("`matches` is no regular expression: {why}"))?;
                setup.answer_form = AnswerForm::Matches;
                Some(pattern.into())
            }
            Some(Content::Contains(part)) => {
                ensure!(!part.trim().is_empty(), "`contains` needs some text");
                setup.answer_form = AnswerForm::Contains;
                Some(part.into())
            }
            whole => whole.map(|content| self.data(content)).transpose()?,
        };
        let named = Some(NamedTest { setup, exit: raw.exit.map(i32::from), writes });
        let (name, path) = (name.into(), self.path.into());
        Ok(StoredTest { name, group: SAMPLES, charged_to: None, hidden: false, path, input, answer, named })
    }

    fn file(&mut self, name: &str, content: Content) -> Result<SourceFile> {
        paths::check_relative(name).map_err(|why| anyhow!(why))?;
        Ok(SourceFile::new(name, self.data(content)?))
    }

    /// Typed text ends its last line, as it would at a keyboard or in an editor.
    fn data(&mut self, content: Content) -> Result<Data> {
        let name = match content {
            Content::Text(text) if text.is_empty() || text.ends_with('\n') => return Ok(text.into()),
            Content::Text(text) => return Ok(format!("{text}\n").into()),
            Content::File(name) => name.replace('\\', "/"),
            Content::Contains(_) | Content::Matches(_) => bail!("only an `answer` can have `contains` or `matches`"),
        };
        let path = self.path.with_file_name(&name);
        if !path.is_file() {
            let provided = self.context.provided.iter().find(|file| file.name == name);
            let dir = path.parent().unwrap_or(&path);
            let hint = text::suggestion(paths::file_name(&name), list(dir)?.iter().map(|path| file_name(path)));
            return provided
                .map(|file| file.data.clone())
                .ok_or_else(|| anyhow!("there is no {}{hint}", path.display()));
        }
        self.used.push(path.canonicalize()?);
        if self.context.compare.is_some() { Cleanup::read_if_text(&path) } else { Ok(Data::File(path)) }
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content;

    // YAML forgets how a decimal or a truth value was spelt.
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text in quotes, a list of lines, or a map like `{ file: big.txt }`")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Content, E> {
        Ok(Content::Text(text.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Content, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Content, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, lines: A) -> Result<Content, A::Error> {
        let lines = Vec::<String>::deserialize(SeqAccessDeserializer::new(lines))?;
        Ok(Content::Text(lines.into_iter().map(|line| line + "\n").collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Content, A::Error> {
        Content::deserialize(MapAccessDeserializer::new(map))
    }
}

/// The files that hold tests with nothing left out, by their paths in the problem's folder. `yaml` lies one folder down.
/// Each test comes with its name and the name of its group.
pub fn write(yaml: &str, tests: &[(String, Option<&str>, &Test)]) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    let mut stored = |data: &Data| -> Result<Value> {
        let name = format!("{EXPORTED_FILES}/{}", data.hash()?.short());
        let head = data.head(2001)?;
        let short =
            str::from_utf8(&head).ok().filter(|text| text.len() <= 2000 && (text.is_empty() || text.ends_with('\n')));
        // The reader counts brackets before it parses.
        if let Some(text) = short.filter(|text| !text.contains(['[', '{']) && tests.len() <= 200) {
            return Ok(json!(text));
        }
        files.push(SourceFile::new(&name, data.clone()));
        Ok(json!({ "file": format!("../{name}") }))
    };
    let mut all = IndexMap::new();
    for (name, group, test) in tests {
        let Setup { arguments, files, exit, writes, patterns, answer_form, .. } = &*test.setup;
        let mut raw = IndexMap::from([("arguments", json!(arguments)), ("input", stored(test.stdin())?)]);
        let answer = || test.answer.bytes().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        raw.extend(match answer_form {
            AnswerForm::Whole => Some(("answer", stored(&test.answer)?)),
            AnswerForm::Contains => Some(("answer", json!({ "contains": answer()? }))),
            AnswerForm::Matches => Some(("answer", json!({ "matches": answer()? }))),
            AnswerForm::Any => None,
        });
        raw.insert("exit", json!(exit));
        for (key, files) in [("files", files), ("writes", writes)].into_iter().filter(|(_, files)| !files.is_empty()) {
            let entry = |file: &SourceFile| Ok((file.name.clone(), stored(&file.data)?));
            raw.insert(key, files.iter().map(entry).collect::<Result<serde_json::Map<_, _>>>()?.into());
        }
        if let Some(writes) = raw.get_mut("writes") {
            patterns.iter().for_each(|pattern| writes[pattern] = Value::Null);
        }
        raw.extend(group.map(|group| ("group", json!(group))));
        all.insert(name, raw);
    }
    files.extend(
        (!all.is_empty()).then(|| serde_yaml::to_string(&all)).transpose()?.map(|it| SourceFile::new(yaml, it)),
    );
    Ok(files)
}
