//! Features that cannot work together.

use anyhow::{Result, bail};

use super::lineage::Lineage;
use super::raw::RawSpec;
use crate::kinds::Kind;
use crate::problem::checked::{NamedTest, StoredTest};
use crate::test::Check;

impl Lineage {
    pub fn refuse_two_kinds(&self, spec: &RawSpec) -> Result<()> {
        let kinds = [
            ("unit", spec.unit.is_some()),
            ("function", spec.function.is_some()),
            ("functions", spec.functions.is_some()),
            ("class", spec.class.is_some()),
        ];
        let mut given = kinds.into_iter().filter(|(_, is_given)| *is_given).map(|(key, _)| key);
        match (given.next(), given.next()) {
            (Some(one), Some(other)) => {
                Err(self.fault(&[one], format!("a problem has `{one}` or `{other}`, not both")))
            }
            (Some(key @ ("class" | "functions")), None) if spec.input.is_some() => {
                Err(self.fault(&["input"], format!("the arguments under `{key}` take the place of this; remove it")))
            }
            (Some("functions"), None) if spec.require.is_some() => {
                Err(self.fault(&["require"], "put each condition under the `require` of its function"))
            }
            (Some("class"), None) if spec.generator.is_some() => {
                Err(self.fault(&["generator"], "a class's calls are drawn from its `methods`; put your own in tests/"))
            }
            _ => Ok(()),
        }
    }

    pub fn refuse_pairs(&self, spec: &RawSpec, kind: &dyn Kind, check: &Check, stored: &[StoredTest]) -> Result<()> {
        let of_inputs = [
            ("input", spec.input.is_some()),
            ("generator", spec.generator.is_some()),
            ("validator", spec.validator.is_some()),
            ("tests", spec.tests.is_some()),
            ("compare", check.checker.is_some()),
        ];
        if let Some((key, _)) = of_inputs.into_iter().find(|(_, is_given)| *is_given && kind.reads_test_folders()) {
            return Err(self.fault(&[key], "unit tests bring their own inputs and checks; remove this"));
        }
        let moves_input = spec.input.is_some() && spec.arguments.is_some();
        let unseen = [("arguments", moves_input), ("files", spec.files.is_some()), ("writes", spec.writes.is_some())];
        if let Some((key, _)) = unseen.into_iter().find(|(_, is_given)| *is_given && check.checker.is_some()) {
            return Err(self.fault(&[key], "a checker or interactor sees only standard input and output"));
        }
        let outputs =
            [("writes", spec.writes.is_some()), ("exits", spec.exits.is_some()), ("compare", check.ignores_prompts)];
        let inputs = [("arguments", spec.arguments.is_some()), ("files", spec.files.is_some())];
        let why = match (kind.is_whole_program(), check.has_one_output()) {
            (true, true) => return Ok(()),
            (false, _) => "only a whole program has prompts, arguments, files or an exit code",
            (true, false) => "with an interactor or several passes, there are no prompts, files or exit codes to check",
        };
        let mut keys = outputs.into_iter().chain(inputs.into_iter().filter(|_| !kind.is_whole_program()));
        if let Some((key, _)) = keys.find(|(_, is_given)| *is_given) {
            return Err(self.fault(&[key], why));
        }
        let asks_more = |NamedTest { setup, exit, writes }: &NamedTest| {
            let has_outputs = exit.is_some_and(|exit| exit != 0) || !writes.is_empty() || !setup.writes.is_empty();
            has_outputs || !kind.is_whole_program() && (!setup.arguments.is_empty() || !setup.files.is_empty())
        };
        match stored.iter().find(|test| test.named.as_ref().is_some_and(asks_more)) {
            Some(test) => bail!("{}: `{}`: {why}", test.path.display(), test.name),
            None => Ok(()),
        }
    }
}
