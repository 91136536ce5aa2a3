//! The names that a Java file declares, which decide what it must be called and how it is started.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Debug, Default, PartialEq)]
pub struct Names {
    /// The file must be named after it.
    pub public_class: Option<String>,
    /// Each class with a `main` method, as the JVM spells it.
    pub main_classes: Vec<String>,
}

pub fn names(code: &str) -> Names {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let skipped = r#"//.*|/\*(?s:.*?)\*/|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
        Regex::new(&format!(r"{skipped}|[\w.$\x{{80}}-\x{{10ffff}}]+|[{{}};(]")).expect("a valid pattern")
    });
    let tokens: Vec<&str> = TOKEN
        .find_iter(code)
        .map(|token| token.as_str())
        .filter(|token| !token.starts_with(['/', '"', '\'']))
        .collect();
    let mut names = Names::default();
    let mut package = String::new();
    // The class that each open brace belongs to, if it is a class's.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for at in 0..tokens.len() {
        match tokens[at..] {
            ["package", name, ..] if open.is_empty() => package = format!("{name}."),
            ["public", ..] => is_public = true,
            ["class" | "interface" | "enum" | "record", name, ..] if !"{};(".contains(name) => {
                declared = Some(name);
                if is_public && open.is_empty() {
                    names.public_class.get_or_insert_with(|| name.into());
                }
            }
            ["void", "main", "(", ..] => {
                if let Some(path) = open.iter().copied().collect::<Option<Vec<_>>>().filter(|path| !path.is_empty()) {
                    names.main_classes.push(format!("{package}{}", path.join("$")));
                }
            }
            ["{", ..] => open.push(declared.take()),
            ["}", ..] => drop(open.pop()),
            _ => {}
        }
        if matches!(tokens[at], "{" | "}" | ";") {
            (declared, is_public) = (None, false);
        }
    }
    names.main_classes.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_helper_classes_do_not_mislead() {
        let code = r#"package lab.three; // public class Old {
            class Helper { char c = '{'; String s = "public class No { void main("; Class<?> k = Helper.class; }
            public final class Löser { static class In {} public static void main(String[] a) {} }"#;
        let expected = Names { public_class: Some("Löser".into()), main_classes: vec!["lab.three.Löser".into()] };
        assert_eq!(names(code), expected);
    }
}
