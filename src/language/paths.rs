//! The names of a submission's files: relative, with `/` between folders.

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether `path` is `folder` or lies beneath it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Without `.` and `..`. It never leads above the top.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

/// Refuses a name that would lead out of its folder.
pub fn check_relative(path: &str) -> Result<(), String> {
    let is_plain = !path.is_empty() && join("", path) == path.trim_end_matches('/') && !path.contains(char::is_control);
    if is_plain { Ok(()) } else { Err(format!("`{path}` must be a name like `out.txt` or `data/out.txt`")) }
}

/// Whether a path fits a pattern, in which `*` stands for any text without a `/`.
pub fn fits(path: &str, pattern: &str) -> bool {
    let fits_part = |(part, pattern): (&str, &str)| {
        let Some((head, tail)) = pattern.split_once('*') else { return part == pattern };
        let (middle, tail) = tail.rsplit_once('*').unwrap_or(("", tail));
        let inner = part.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
        middle.split('*').fold(inner, |rest, piece| Some(rest?.split_once(piece)?.1)).is_some()
    };
    path.split('/').count() == pattern.split('/').count() && path.split('/').zip(pattern.split('/')).all(fits_part)
}

/// The way from `folder` to `path`.
pub fn relative(mut folder: &str, path: &str) -> String {
    let mut up = String::new();
    while !is_within(path, folder) {
        folder = self::folder(folder);
        up += "../";
    }
    up + path[folder.len()..].trim_start_matches('/')
}

/// The runs of letters and of digits in a name, in lower case: `Lab3_final` is `lab`, `3`, `final`.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let is_one = |a: &char, b: &char| {
        a.is_numeric() && b.is_numeric()
            || a.is_alphabetic() && b.is_lowercase()
            || a.is_uppercase() && b.is_uppercase()
    };
    let words = letters.chunk_by(is_one).filter(|word| word[0].is_alphanumeric());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

/// Whether the words of `name` include those of `part`, in a row.
pub fn mentions(name: &str, part: &str) -> bool {
    let part = words(part);
    !part.is_empty() && words(name).windows(part.len()).any(|row| row == part)
}
