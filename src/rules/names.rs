//! Whether something from outside the student's code is what a rule names.

use super::code::OwnCode;
use super::resolve::Outside;
use crate::syntax::Grammar;
use crate::syntax::usage::PYTHON_TYPES;

/// Methods that several of Python's built-in types have.
const SHARED_METHODS: &str = "clear copy count index pop remove update";
/// These hold functions, and no value has them as its type.
const NAMESPACES: &str = "std Arrays Collections Math Objects System";
/// Rust's types that a program can have without naming them, each with those that share its methods.
const RUST_TYPES: [&str; 3] = ["slice Vec", "str String", "Iterator"];

/// What is in the headers that come along with others, or with a driver, and so can be used without being included.
const HEADERS: [(&str, &str); 4] = [
    (
        "string.h",
        "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strcspn strdup strlen strncat strncmp \
        strncpy strndup strnlen strpbrk strrchr strspn strstr strtok",
    ),
    ("ctype.h", "isalnum isalpha isblank isdigit islower isprint ispunct isspace isupper isxdigit tolower toupper"),
    (
        "math.h",
        "acos asin atan atan2 cbrt ceil cos exp fabs floor fmax fmin fmod hypot log log10 log2 pow round sin sqrt \
        tan trunc",
    ),
    (
        "algorithm",
        "all_of any_of binary_search copy count count_if fill find find_if for_each lower_bound max_element merge \
        min_element next_permutation none_of nth_element partial_sort partition remove_if reverse rotate sort \
        stable_sort transform unique upper_bound",
    ),
];

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// `<cmath>` is `<math.h>`.
pub fn is_same_header(named: &str, included: &str) -> bool {
    let is_c_form = |c: &str, cpp: &str| c.strip_suffix(".h").is_some_and(|stem| cpp.strip_prefix('c') == Some(stem));
    named == included || is_c_form(named, included) || is_c_form(included, named)
}

pub fn is_from_header(header: &str, used: &Outside) -> bool {
    let Outside::Path(path) = used else { return false };
    let name = match &path[..] {
        [name] => name,
        [std, .., name] if std == "std" => name,
        _ => return false,
    };
    HEADERS.iter().any(|(known, names)| is_same_header(header, known) && is_listed(names, name))
}

/// Whether the rule's parts are among the path's, in order: `std::sort` names `std::ranges::sort` too.
pub fn is_in_path<'a>(rule: &[String], path: impl IntoIterator<Item = &'a String>) -> bool {
    let mut path = path.into_iter();
    rule.iter().all(|part| path.any(|own| own == part))
}

/// `Some` if it is or may be what the rule names, with whether that is certain.
pub fn matches(rule: &[String], used: &Outside, code: &OwnCode, file: usize) -> Option<bool> {
    let (last, qualifiers) = rule.split_last()?;
    match used {
        Outside::Path(path) => {
            let implicit: &[&str] = match code.grammar {
                Grammar::Cpp => &["std"],
                Grammar::Java => &["java lang util"],
                Grammar::Python => &["builtins"],
                Grammar::C | Grammar::Rust => &[],
            };
            let implicit = implicit.iter().map(|module| module.split(' ').map(String::from).collect());
            let mut modules = code.files[file].usage.wildcards.iter().cloned().chain(implicit);
            let is_taken_in = path.contains(last) && modules.any(|it: Vec<_>| is_in_path(rule, it.iter().chain(path)));
            (is_in_path(rule, path) || is_taken_in).then_some(true)
        }
        Outside::Method { name, .. } if name != last => None,
        Outside::Method { receiver, name } => match (qualifiers.last(), receiver) {
            (None, _) => Some(true),
            (Some(wanted), Some(receiver)) => is_of_type(receiver, wanted, code.grammar).then_some(true),
            (Some(wanted), None) => may_be_of_type(wanted, name, code),
        },
    }
}

fn is_of_type(receiver: &str, wanted: &str, grammar: Grammar) -> bool {
    match grammar {
        // An `ArrayList` is a `List`.
        Grammar::Java => receiver.ends_with(wanted) && wanted.starts_with(char::is_uppercase),
        Grammar::Rust if RUST_TYPES.iter().any(|it| is_listed(it, receiver) && is_listed(it, wanted)) => true,
        _ => receiver == wanted,
    }
}

/// For a method of a value whose type is not known.
fn may_be_of_type(wanted: &str, method: &str, code: &OwnCode) -> Option<bool> {
    let mut imports = code.files.iter().flat_map(|file| &file.usage.imports);
    match code.grammar {
        Grammar::Python if PYTHON_TYPES.contains(&wanted) => Some(!is_listed(SHARED_METHODS, method)),
        Grammar::Python if imports.any(|(path, _)| path[0] == wanted) => None,
        Grammar::Rust if RUST_TYPES.iter().any(|types| is_listed(types, wanted)) => Some(false),
        _ if is_listed(NAMESPACES, wanted) => None,
        _ => code.has_word(wanted).then_some(false),
    }
}
