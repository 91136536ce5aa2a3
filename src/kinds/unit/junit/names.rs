//! The packages and classes of the tests, and what a student's files must and must not be called to fit them.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use crate::language::{Source, paths};
use crate::syntax::{self, Grammar, Outline};

/// A student's class of such a name would stand in for the one that a test means, as with `import org.junit.*`.
const RESERVED: &str = "Assert Assertions Assume Assumptions Test TestCase MatcherAssert Matchers CoreMatchers \
    Arrays Objects Math String System";

#[derive(Debug, Default)]
pub struct TestNames {
    pub imports: Vec<String>,
    packages: BTreeSet<String>,
    /// Each with its package.
    classes: BTreeSet<(String, String)>,
    /// The classes that the problem asks for or provides.
    known: Vec<String>,
}

impl TestNames {
    pub fn new<'a>(files: impl Iterator<Item = &'a String>) -> Self {
        Self { known: files.map(|name| paths::stem(name).into()).collect(), ..Self::default() }
    }

    pub fn add(&mut self, Outline { package, imports, public_class, globals, .. }: Outline) {
        self.imports.extend(imports.into_iter().map(|import| import.name));
        self.classes.extend(globals.into_iter().chain(public_class).map(|class| (package.clone(), class)));
        self.packages.insert(package);
    }

    pub fn is_reserved(&self, class: &str) -> bool {
        RESERVED.split_whitespace().contains(&class) && self.known.iter().all(|known| known != class)
    }

    /// Moves the file at `at` to the package in which the tests look for it, and notes a class that they displace.
    pub fn fit(&self, source: &mut Source, at: usize) -> Result<()> {
        let (name, code) = (source.files[at].name.clone(), source.files[at].text()?);
        let syntax = Grammar::Java.parse(&code);
        let Outline { mut package, globals, public_class, .. } = syntax.outline();
        if let Some(wanted) = self.package_for(&name, &package).filter(|wanted| *wanted != package) {
            let span =
                syntax.nodes().find(|node| node.kind() == "package_declaration").map_or(0..0, |it| it.byte_range());
            let line = if wanted.is_empty() { String::new() } else { format!("package {wanted}; ") };
            source.files[at].data = syntax::edited(&code, vec![(span, line)]).into();
            source.repairs.push(format!("put {name} in the package that the tests use"));
            source.choice.unportable = Some(format!("{name} was not in the package that the tests use"));
            package = wanted;
        }
        if let Some(class) = public_class.filter(|class| class != paths::stem(&name)) {
            source.choice.unportable = Some(format!("the class in {name} is called {class}"));
        }
        let is_taken =
            |class: &&String| self.is_reserved(class) || self.classes.contains(&(package.clone(), class.to_string()));
        if let Some(class) = globals.iter().find(is_taken) {
            source.choice.guess =
                Some(format!("its class {class} was left out, since the tests use another of that name"));
        }
        Ok(())
    }

    /// `None` if the tests could mean the file's `own` package, or if that is not clear.
    fn package_for(&self, file: &str, own: &str) -> Option<String> {
        let is_imported =
            |package: &str| self.imports.iter().any(|it| format!("{it}.").starts_with(&format!("{package}.")));
        let folder = paths::folder(file).split('/').collect_vec();
        let mut of_folder = (0..folder.len()).map(|start| folder[start..].join("."));
        let in_folder = of_folder.find(|it| !it.is_empty() && (self.packages.contains(it) || is_imported(it)));
        match in_folder {
            _ if !own.is_empty() && (self.packages.contains(own) || is_imported(own)) => None,
            Some(package) => Some(package),
            None if paths::folder(file).is_empty() => self.packages.iter().exactly_one().ok().cloned(),
            None => None,
        }
    }
}
