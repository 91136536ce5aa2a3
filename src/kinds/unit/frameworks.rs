//! The frameworks that a spec can name.

use std::sync::Arc;

use anyhow::Result;
use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{Assignment, Framework};
use super::googletest::GoogleTest;
use super::junit::JUnit;
use super::python::Python;
use super::rust::Rust;

#[derive(Clone, Copy, Debug, Display, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum RawUnit {
    Pytest,
    Unittest,
    Doctest,
    /// JUnit 4 or 5, whichever the tests import.
    Junit,
    /// Rust's `#[test]`.
    Rust,
    Googletest,
}

impl RawUnit {
    pub(super) fn framework(self, assignment: Arc<Assignment>) -> Result<Box<dyn Framework>> {
        Ok(match self {
            Self::Pytest | Self::Unittest | Self::Doctest => Box::new(Python::new(self.to_string(), assignment)?),
            Self::Junit => Box::new(JUnit::new(assignment)?),
            Self::Rust => Box::new(Rust::new(assignment)?),
            Self::Googletest => Box::new(GoogleTest::new(assignment)?),
        })
    }

    /// The Debian packages that it needs besides its language.
    pub(super) fn packages(self) -> &'static str {
        match self {
            Self::Pytest => "python3-pytest",
            Self::Junit => "junit4 junit5",
            Self::Googletest => "libgtest-dev libgmock-dev",
            Self::Unittest | Self::Doctest | Self::Rust => "",
        }
    }

    pub fn how_to_install(self) -> String {
        let packages = self.packages();
        match self {
            Self::Pytest => format!("install it (python3 -m pip install pytest, or apt install {packages})"),
            Self::Junit => format!("install it (apt install {packages}), or put its jars in provided/"),
            Self::Googletest => format!("install it (apt install {packages})"),
            Self::Unittest | Self::Doctest => "install Python whole (apt install python3)".into(),
            Self::Rust => "install Rust and a linker (rustup, or apt install rustc gcc)".into(),
        }
    }
}

/// The smallest problem for a framework. If it does not pass, the machine is at fault.
pub struct Example {
    pub title: &'static str,
    pub unit: RawUnit,
    /// The name and the code of the solution, and then of its test.
    pub(super) files: [(&'static str, &'static str); 2],
}

const PYTHON: (&str, &str) = ("one.py", "def one(): return 1\n");
const JAVA: (&str, &str) = ("One.java", "class One { static int one() { return 1; } }\n");

pub const EXAMPLES: [Example; 7] = [
    Example {
        title: "pytest",
        unit: RawUnit::Pytest,
        files: [PYTHON, ("test_one.py", "import one\ndef test_one(): assert one.one() == 1\n")],
    },
    Example {
        title: "unittest",
        unit: RawUnit::Unittest,
        files: [
            PYTHON,
            ("test_one.py", "import one, unittest\nclass T(unittest.TestCase):\n def test(_): one.one()\n"),
        ],
    },
    Example { title: "doctest", unit: RawUnit::Doctest, files: [PYTHON, ("one.txt", ">>> one()\n1\n")] },
    Example {
        title: "JUnit 4",
        unit: RawUnit::Junit,
        files: [JAVA, ("T.java", "import org.junit.*;\npublic class T { @Test public void t() { One.one(); } }\n")],
    },
    Example {
        title: "JUnit 5",
        unit: RawUnit::Junit,
        files: [JAVA, ("T.java", "import org.junit.jupiter.api.*;\nclass T { @Test void t() { One.one(); } }\n")],
    },
    Example {
        title: "Rust tests",
        unit: RawUnit::Rust,
        files: [("one.rs", "pub fn one() {}\n"), ("t.rs", "#[test]\nfn t() { one::one(); }\n")],
    },
    Example {
        title: "GoogleTest",
        unit: RawUnit::Googletest,
        files: [
            ("one.cpp", "void one() {}\n"),
            ("t.cpp", "#include <gtest/gtest.h>\nvoid one();\nTEST(T, t) { one(); }\n"),
        ],
    },
];
