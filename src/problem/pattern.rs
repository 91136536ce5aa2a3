//! Patterns for the paths of tests, groups and solutions.

use anyhow::{Context, Result};
use regex_lite::Regex;

/// `*` stops at a slash and `{a,b}` is a choice. To match a folder is to match all that is in it.
#[derive(Clone, Debug)]
pub struct PathPattern {
    pub text: String,
    regex: Regex,
}

impl PathPattern {
    pub fn new(text: &str) -> Result<Self> {
        let (mut regex, mut depth) = (String::new(), 0);
        for c in text.trim_end_matches('/').chars() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match c {
                ' ' => {}
                '*' => regex += "[^/]*",
                '{' => regex += "(?:",
                '}' => regex += ")",
                ',' if depth > 0 => regex += "|",
                c => regex += &regex_lite::escape(&c.to_string()),
            }
        }
        let regex = Regex::new(&format!("^{regex}(?:/|$)")).ok();
        Ok(Self { text: text.into(), regex: regex.with_context(|| format!("the braces in `{text}` do not pair up"))? })
    }

    pub fn matches(&self, path: &str) -> bool {
        self.regex.is_match(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stops_at_a_slash_and_a_folder_covers_its_contents() {
        let matches = |pattern, path| PathPattern::new(pattern).unwrap().matches(path);
        assert!(matches("secret/{easy,mid*}", "secret/middle/01"));
        assert!(matches("*/a+b.py", "accepted/a+b.py"));
        assert!(!matches("secret/easy", "secret/easy2/01"));
        assert!(!matches("*.py", "accepted/a.py"));
        assert!(PathPattern::new("{a,b").is_err());
    }
}
