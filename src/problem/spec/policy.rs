//! The keys `due`, `late` and `attempt`.

use anyhow::{Result, ensure};
use jiff::Span;

use super::lineage::Lineage;
use super::raw::{RawLate, RawSpec};
use crate::dates;
use crate::results::{AttemptRule, LateRule, Policy};

impl Lineage {
    pub(super) fn policy(&self, spec: &RawSpec) -> Result<Policy> {
        let due = spec.due.as_deref().map(dates::read_due).transpose().map_err(|why| self.fault(&["due"], why))?;
        let late = spec.late.as_ref().map(|raw| self.late_rule(raw)).transpose()?;
        let attempt = spec.attempt.unwrap_or_default();
        let no_due = "there is no `due`, like `due: 2027-01-15 23:59`";
        ensure!(due.is_some() || late.is_none(), self.fault(&["late"], no_due));
        ensure!(due.is_some() || attempt != AttemptRule::OnTime, self.fault(&["attempt"], no_due));
        Ok(Policy { due, late, attempt })
    }

    fn late_rule(&self, raw: &RawLate) -> Result<LateRule> {
        let percent = raw.per_day.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
        let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
        let percent =
            percent.ok_or_else(|| self.fault(&["late", "per_day"], "write a share from 0% to 100%, like 10%"))?;
        let grace = raw.grace.as_deref().map_or(Some(0), seconds);
        let grace =
            grace.ok_or_else(|| self.fault(&["late", "grace"], "write a time with its unit, like 15m, 2h or 3d"))?;
        Ok(LateRule { per_day: percent / 100.0, grace_seconds: grace })
    }
}

fn seconds(text: &str) -> Option<u32> {
    let span: Span = text.parse().ok()?;
    span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?.as_secs().try_into().ok()
}
