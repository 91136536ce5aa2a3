//! The `compare` key.

use anyhow::{Result, ensure};

use super::lineage::Lineage;
use super::raw::{Prompts, RawCompare, RawSpec};
use crate::language::{Languages, Source};
use crate::test::{Check, Checker, Compare, Protocol, Scores, StaffProgram, StatedLimits, Tokens};

impl Lineage {
    pub fn check(&self, spec: &RawSpec, limits: &StatedLimits, languages: &Languages) -> Result<Check> {
        let raw = spec.compare.clone().unwrap_or_default().0;
        let compare = self.compare(&raw)?;
        let checker = self.checker(&raw, limits, languages)?;
        let says_how = raw.tokens || raw.lines || raw.exact || raw.ignore_case || raw.tolerance.is_some();
        Ok(Check {
            compare,
            forgives_file_ends: spec.reference.is_none() && spec.verbatim != Some(true),
            is_layout_unstated: !says_how && checker.is_none(),
            ignores_prompts: raw.prompts == Some(Prompts::Ignore),
            checker,
        })
    }

    /// The same check with `lines`, unless the spec asks for another way.
    pub fn with_lines(&self, spec: &RawSpec, check: Check) -> Result<Check> {
        let raw = spec.compare.clone().unwrap_or_default().0;
        if raw.tokens || raw.exact || check.checker.is_some() {
            return Ok(check);
        }
        Ok(Check { compare: self.compare(&RawCompare { lines: true, ..raw })?, ..check })
    }

    fn checker(&self, raw: &RawCompare, limits: &StatedLimits, languages: &Languages) -> Result<Option<Checker>> {
        let fault = |key, message| self.fault(&["compare", key], message);
        let named = |key, name: &Option<String>| -> Result<_> {
            let Some(name) = name else { return Ok(None) };
            let (path, languages) = (self.file(&["compare", key], name)?, languages.clone());
            Ok(Some(StaffProgram::new(&path, move |path| Source::read(path, &languages))))
        };
        let program = named("checker", &raw.checker)?;
        let interactor = named("interactor", &raw.interactor)?;
        if program.is_none() && interactor.is_none() {
            ensure!(raw.protocol.is_none(), fault("protocol", "there is no `checker` or `interactor`"));
            ensure!(raw.passes.is_none(), fault("passes", "there is no `checker` or `interactor`"));
            return Ok(None);
        }
        let (protocol, passes) = (raw.protocol.unwrap_or_default(), raw.passes.unwrap_or(1));
        let message = "a checker or interactor decides alone; remove `ignore_case`, `exact`, `lines` and `tolerance`";
        ensure!(
            !raw.ignore_case && !raw.exact && !raw.lines && raw.tolerance.is_none(),
            self.fault(&["compare"], message)
        );
        ensure!(
            protocol == Protocol::Testlib || program.is_none() || interactor.is_none(),
            fault("checker", "a `kattis` interactor gives the verdict itself; remove this, or say `protocol: testlib`")
        );
        ensure!((1..=100).contains(&passes), fault("passes", "there are from 1 to 100 passes"));
        ensure!(protocol == Protocol::Kattis || passes == 1, fault("passes", "only the `kattis` protocol has passes"));
        let limits = StatedLimits { time: Checker::USUAL_LIMITS.time + limits.time, ..Checker::USUAL_LIMITS };
        let programs = Vec::from_iter(program);
        Ok(Some(Checker { interactor, programs, protocol, passes, limits, scores: Scores::Shares }))
    }

    fn compare(&self, raw: &RawCompare) -> Result<Compare> {
        let RawCompare { tokens, lines, ignore_case, exact, tolerance, .. } = *raw;
        let ways = [tokens, lines, exact].into_iter().filter(|is_given| *is_given).count();
        ensure!(ways <= 1, self.fault(&["compare"], "keep one of `tokens`, `lines` and `exact`"));
        let is_usable = tolerance.is_none_or(|most| most.is_finite() && most >= 0.0);
        ensure!(is_usable, self.fault(&["compare", "tolerance"], "a tolerance is a number like 1e-6"));
        if exact && !ignore_case && tolerance.is_none() {
            return Ok(Compare::Exact);
        }
        let rules =
            Tokens { ignore_case, spaces_count: exact || lines, forgives_line_ends: lines, ..Tokens::default() };
        Ok(Compare::Tokens(Tokens { absolute: tolerance, relative: tolerance, ..rules }))
    }
}
