//! Telling a student's tests, scratch files and untouched templates from their program.

use super::paths::{self, stem};
use crate::syntax::Outline;

const TEST_FRAMEWORKS: &str =
    "unittest pytest hypothesis junit testng gtest gmock catch catch2 doctest unity cunit criterion";
const TEST_WORDS: &str = "test tests tester testing conftest benches";
const SCRATCH_WORDS: &str =
    "scratch temp tmp try check practice untitled playground sandbox experiment notes demo example examples setup conf";
const NEW_WORDS: &str = "final fixed corrected revised updated new resubmit resubmission";
const OLD_WORDS: &str = "old copy backup bak draft orig original previous prev broken kopie kopia copie copia";

/// Every string in the programs that IDEs and build tools start a project with.
const TEMPLATE_STRINGS: &str = "hello helloworld helloandwelcome helloandwelcometo hellocmake hi pycharm main i c";

fn is_among(words: &str, path: &str) -> bool {
    paths::words(path).iter().any(|word| is_listed(words, word))
}

pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// VS Code's Code Runner saves the lines that were last selected under this name.
pub fn is_editor_file(path: &str) -> bool {
    stem(path) == "tempCodeRunnerFile"
}

fn has_framework(outline: &Outline) -> bool {
    outline.imports.iter().any(|import| is_among(TEST_FRAMEWORKS, &import.name))
}

/// Either sign alone is not enough: a program may hold its own tests, and a textbook's `BankTester` is the program.
pub fn is_test(path: &str, outline: &Outline) -> bool {
    has_framework(outline) && is_among(TEST_WORDS, path)
}

pub fn is_named_like_test(path: &str) -> bool {
    is_among(TEST_WORDS, path)
}

/// Whether it has some sign of being a test or a scratch file.
pub fn may_be_sidework(path: &str, outline: &Outline) -> bool {
    has_framework(outline) || is_among(TEST_WORDS, path) || is_among(SCRATCH_WORDS, path)
}

/// Whether it only greets, as a new project's `main` does.
pub fn is_template(path: &str, outline: &Outline) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphabetic(), "").to_lowercase();
    let own = |text: &&String| outline.imports.iter().all(|import| import.name != **text);
    let strings: Vec<_> = outline.strings.iter().filter(own).map(|text| letters(text)).collect();
    let is_usual =
        |text: &String| text.is_empty() || is_listed(TEMPLATE_STRINGS, text) || text.starts_with("hellofrom");
    let greets = strings.iter().any(|text| text.starts_with('h'));
    let is_named = ["main", "app"].contains(&&*stem(path).to_lowercase());
    is_named && !outline.reads_input && greets && strings.iter().all(is_usual)
}

/// Higher for the names that people give to a later version.
pub fn version_rank(path: &str) -> (bool, (bool, u32)) {
    let words = paths::words(path);
    let numbered = words.windows(2).filter(|pair| ["v", "version"].contains(&&*pair[0]));
    let number = numbered.filter_map(|pair| pair[1].parse().ok()).max().unwrap_or(1);
    let is_current = [OLD_WORDS, TEST_WORDS, SCRATCH_WORDS].iter().all(|words| !is_among(words, path));
    (is_current, (is_among(NEW_WORDS, path), number))
}

/// Whether a file that is not code is one that any repository may have, and so cannot be the work.
pub fn is_boilerplate(path: &str) -> bool {
    let names = "readme license licence copying makefile dockerfile codeowners authors changelog gradlew mvnw \
        cmakelists requirements doxyfile pipfile";
    let extensions = "md toml json yml yaml xml iml lock cfg ini properties gradle kts sln vcxproj filters user cbp \
        depend layout dev win pyproj bluej ctxt mf cmake mk plist pbxproj xcworkspacedata bat cmd sh";
    is_listed(names, stem(path)) || is_listed(extensions, paths::extension(path)) && !path.contains(".ipynb.")
}

/// Whether a file in no known language could still be a program: one without an extension, a notebook, `lab.py.txt`.
pub fn may_hide_code(path: &str) -> bool {
    let extension = paths::extension(path).to_lowercase();
    !is_boilerplate(path)
        && (["", "ipynb", "pyw", "rtf"].contains(&&*extension) || extension == "txt" && stem(path).contains('.'))
}

/// Whether it is named like a copy of a test's input, which contest templates read if they find it.
pub fn is_sample_input(path: &str) -> bool {
    ["in", "inp"].contains(&paths::extension(path)) || is_among("in input sample", stem(path))
}
