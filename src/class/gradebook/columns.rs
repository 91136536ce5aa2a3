//! What a gradebook's headings mean.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::text;
use crate::text::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColumnRole {
    /// The number that the LMS also puts in its download.
    LmsId,
    /// The institution's number.
    StudentId,
    Login,
    Email,
    /// The whole name, or a part of it.
    Name,
    Group,
    /// Says nothing of who it is, but an import may expect it.
    Layout,
}

impl ColumnRole {
    pub fn of(heading: &str) -> Option<Self> {
        Some(match &*fold(heading) {
            "id" | "identifier" => Self::LmsId,
            "sisuserid" | "studentid" | "orgdefinedid" | "idnumber" | "integrationid" => Self::StudentId,
            "sisloginid" | "username" | "login" | "loginid" => Self::Login,
            "email" | "emailaddress" => Self::Email,
            "student" | "name" | "fullname" | "studentname" | "firstname" | "lastname" | "surname" => Self::Name,
            "group" => Self::Group,
            "section" | "rootaccount" | "lastaccess" | "availability" | "childcourseid" | "endoflineindicator"
            | "institution" | "department" => Self::Layout,
            _ => return None,
        })
    }

    pub fn is_id(self) -> bool {
        matches!(self, Self::LmsId | Self::StudentId | Self::Login | Self::Email)
    }
}

/// An assignment's title, without what each LMS adds to it.
pub fn title(heading: &str) -> &str {
    let before = |mark| heading.rsplit_once(mark).map(|(title, _)| title);
    let by_canvas = || heading.strip_suffix(')')?.rsplit_once(" (").filter(|it| it.1.parse::<u64>().is_ok());
    let by_moodle = || Some(heading.strip_suffix(" (Real)")?.split_once(": ")?.1);
    let title = before(" [Total Pts").or(before(" Points Grade")).or(before("|"));
    title.or_else(|| Some(by_canvas()?.0)).or_else(by_moodle).unwrap_or(heading).trim()
}

pub fn is_called(heading: &str, wanted: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().join(" ").to_lowercase();
    let [heading, wanted] = [heading, wanted].map(|text| String::from_iter(text.nfkc()));
    plain(&heading) == plain(&wanted) || plain(title(&heading)) == plain(&wanted)
}

/// The points possible that Blackboard and Brightspace put in a heading.
pub fn points_in(heading: &str) -> Option<&str> {
    let (_, rest) = heading.split_once("[Total Pts:").or(heading.split_once("MaxPoints:"))?;
    rest.trim_start().split([' ', ']', '>']).next()
}

/// The one column among `candidates` that the teacher means.
pub fn find(headings: &[String], candidates: &[usize], wanted: Option<&str>) -> Result<usize> {
    ensure!(!candidates.is_empty(), "it has no column for grades; make the assignment, then export again");
    let list = |columns: &[usize]| columns.iter().map(|&at| format!("`{}`", headings[at])).join(", ");
    let called = |at: &usize| wanted.is_none_or(|wanted| is_called(&headings[*at], wanted));
    let found: Vec<_> = candidates.iter().copied().filter(called).collect();
    match (&found[..], wanted) {
        ([column], _) => Ok(*column),
        (_, None) => bail!("say which column to fill with --column: {}", list(candidates)),
        ([], Some(wanted)) => {
            let suggestion = text::suggestion(wanted, candidates.iter().map(|&at| title(&headings[at])));
            bail!("it has no column `{wanted}`, only {}{suggestion}", list(candidates))
        }
        (_, Some(wanted)) => bail!("several columns are called `{wanted}`; give one in full: {}", list(&found)),
    }
}
