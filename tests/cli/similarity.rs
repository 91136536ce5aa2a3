//! `judge similar`.

use serde_json::{Value, json};

use crate::support::{Course, files_in};

const ORIGINAL: &str = "def digits(text):\n    return [ord(letter) - 48 for letter in reversed(text)]\n\n\
    def add(left, right):\n    total, carry, weight = 0, 0, 1\n    for at in range(max(len(left), len(right)) + 1):\n        \
    carry, digit = divmod(sum(left[at:at + 1] + right[at:at + 1]) + carry, 10)\n        total += digit * weight\n        \
    weight *= 10\n    return total\n\nprint(add(*map(digits, input().split())))\n";
/// With other names, comments, another order and dead code.
const COPY: &str = "# All my own work.\nunused = {'a': 1}\n\
    def plus(p, q):\n    s, c, w = 0, 0, 1\n    if False:\n        unused.clear()\n    for i in range(max(len(p), len(q)) + 1):\n        \
    c, d = divmod(sum(p[i:i+1] + q[i:i+1]) + c,\n            10)  # split\n        s += d * w\n        w *= 10\n    return s\n\
    def parts(t):\n    return [ord(x) - 48 for x in reversed(t)]\nprint(plus(*map(parts, input().split())))\n";
const OTHERS: [&str; 4] = [
    "a, b = map(int, input().split())\nprint(a + b)\n",
    "x, y = map(int, input().split())\nprint(x + y)\n",
    "import sys\nwords = sys.stdin.read().split()\nprint(int(words[0]) + int(words[1]))\n",
    "total = 0\nfor word in input().split():\n    total += int(word)\nprint(total)\n",
];

pub fn class() -> Course {
    let course = Course::with_sum();
    course.write("submissions/original/sum.py", ORIGINAL);
    course.write("submissions/copy/sum.py", COPY);
    for (at, code) in OTHERS.iter().cycle().take(8).enumerate() {
        course.write(&format!("submissions/sample{at}/sum.py"), code);
    }
    course
}

fn score(found: &Value, students: [&str; 2]) -> f64 {
    let pair = found["pairs"].as_array().unwrap().iter().find(|pair| pair["students"] == json!(students));
    pair.map_or(0.0, |pair| pair["score"].as_f64().unwrap())
}

#[test]
fn a_disguised_copy_is_found_with_its_passages_and_what_many_write_counts_less() {
    let course = class();
    let found = course.judge(&["similar", "--json"]).exits(0).json();
    let disguised = score(&found, ["copy", "original"]);
    assert!(disguised > 0.85 && score(&found, ["original", "sample3"]) < 0.3, "{found:#}");
    let pair = found["pairs"].as_array().unwrap().iter().find(|pair| pair["students"][0] == "copy").unwrap();
    let lines: Vec<_> =
        pair["passages"].as_array().unwrap().iter().map(|it| [&it[0]["lines"], &it[1]["lines"]]).collect();
    assert_eq!(json!(lines), json!([[[3, 4], [4, 5]], [[7, 12], [6, 10]], [[13, 14], [1, 2]], [[15, 15], [12, 12]]]));

    for at in 8..60 {
        course.write(&format!("submissions/sample{at}/sum.py"), OTHERS[0]);
    }
    let found = course.judge(&["similar", "--json"]).exits(0).json();
    assert!(score(&found, ["sample0", "sample1"]) < 0.5 && score(&found, ["copy", "original"]) > 0.85);
    assert_eq!(course.judge(&["similar", "--json", "--top", "2"]).json()["pairs"].as_array().unwrap().len(), 2);
}

#[test]
fn the_starter_does_not_count() {
    let course = class();
    course.write("problems/sum/starter/sum.py", ORIGINAL.replace("total += digit * weight", "pass"));
    assert!(score(&course.judge(&["similar", "--json"]).exits(0).json(), ["copy", "original"]) < 0.5);
}

#[test]
fn an_earlier_term_may_be_its_work_or_its_results_and_no_student_hears_of_it() {
    let course = class();
    std::fs::rename(course.path("submissions"), course.path("old")).unwrap();
    course.judge(&["grade", "old", "--out", "old-results"]).exits(0);
    for feedback in files_in(&course.path("old-results/feedback")).iter().filter(|path| !path.ends_with("original.txt"))
    {
        assert!(!std::fs::read_to_string(feedback).unwrap().contains("original"));
    }
    course.write("submissions/new/sum.py", ORIGINAL.replace("total", "result"));
    for earlier in ["old", "old-results"] {
        let found = course.judge(&["similar", "--with", earlier, "--json"]).exits(0).json();
        assert!(score(&found, ["new", &format!("{earlier}: original")]) > 0.95, "{found:#}");
        assert!(found["pairs"].as_array().unwrap().iter().all(|pair| pair["students"][0] == "new"));
    }
    course.judge(&["similar", "--with", "old", "--html", "pairs.html"]).exits(0).says("A cluster of 3 on sum: new");
    assert!(course.read("pairs.html").contains("All my own work."));
}
