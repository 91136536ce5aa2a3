//! Which versions of JUnit the tests use, and where their jars are: in `provided/`, or else on the machine.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, anyhow};
use zip::ZipArchive;

use crate::language::SourceFile;

/// Where Debian and Ubuntu keep them.
const MACHINE: &str = "/usr/share/java";

#[derive(Debug, PartialEq)]
pub struct Version {
    /// The harness's class for it.
    pub class: &'static str,
    pub code: &'static str,
    /// Each of the machine's jars, with a class that tells whether a provided jar stands in for it.
    jars: &'static [(&'static str, &'static str)],
}

const HAMCREST: (&str, &str) = ("hamcrest", "org/hamcrest/Matcher");

pub const JUNIT_4: Version = Version {
    class: "JUnit4",
    code: include_str!("JUnit4.java"),
    jars: &[("junit4", "org/junit/runner/JUnitCore"), HAMCREST],
};

pub const JUNIT_5: Version = Version {
    class: "JUnit5",
    code: include_str!("JUnit5.java"),
    jars: &[
        ("junit-jupiter-api", "org/junit/jupiter/api/Test"),
        ("junit-jupiter-params", "org/junit/jupiter/params/ParameterizedTest"),
        ("junit-jupiter-engine", "org/junit/jupiter/engine/JupiterTestEngine"),
        ("junit-platform-commons", "org/junit/platform/commons/JUnitException"),
        ("junit-platform-engine", "org/junit/platform/engine/TestEngine"),
        ("junit-platform-launcher", "org/junit/platform/launcher/Launcher"),
        ("opentest4j", "org/opentest4j/AssertionFailedError"),
        ("apiguardian-api", "org/apiguardian/api/API"),
        ("univocity-parsers", "com/univocity/parsers/csv/CsvParser"),
        HAMCREST,
    ],
};

/// The versions that these imports are of.
pub fn versions(imports: &[String]) -> Vec<&'static Version> {
    let is_5 = |name: &String| name.starts_with("org.junit.jupiter") || name.starts_with("org.junit.platform");
    let is_4 = |name: &String| (name.starts_with("org.junit") || name.starts_with("junit.")) && !is_5(name);
    match (imports.iter().any(is_4), imports.iter().any(is_5)) {
        (true, true) => vec![&JUNIT_4, &JUNIT_5],
        (false, true) => vec![&JUNIT_5],
        (_, false) => vec![&JUNIT_4],
    }
}

/// The machine's jars that these versions need besides the provided ones. Those that it lacks are left out.
pub fn of_machine(versions: &[&Version], provided: &[SourceFile]) -> Result<Vec<String>> {
    let mut needed: Vec<_> = versions.iter().flat_map(|version| version.jars).collect();
    for jar in provided {
        let bytes = jar.data.bytes()?;
        let archive = ZipArchive::new(Cursor::new(&bytes));
        let archive = archive.map_err(|error| anyhow!("provided/{} is not a jar: {error}", jar.name))?;
        needed.retain(|(_, class)| archive.index_for_name(&format!("{class}.class")).is_none());
    }
    let paths = needed.iter().map(|(name, _)| format!("{MACHINE}/{name}.jar"));
    Ok(paths.filter(|path| Path::new(path).exists()).collect())
}
