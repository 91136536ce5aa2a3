//! `provided/`, `starter/`, `submit`, and a problem's own languages.

use std::process::Command;

use crate::support::{Course, assert_verdict, shipped};

fn example(name: &str) -> Course {
    let course = Course::new();
    course.copy(&format!("examples/{name}"), "problems/p");
    course
}

/// Grades `class/`, and gives each result as `student/problem verdict`.
fn verdicts(course: &Course) -> Vec<String> {
    let results = course.judge(&["grade", "class", "--json"]).json();
    let line =
        |it: &serde_json::Value| format!("{}/{} {}", it["student"], it["problem"], it["verdict"]).replace('"', "");
    results["results"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn the_submitted_file_is_found_and_no_copy_replaces_a_staff_file() {
    let course = example("provided-bag");
    let right = course.read("problems/p/reference.c");
    let wrong = course.read("problems/p/solutions/wrong_answer/is_a_set.c");
    let cheat = "#include <stdio.h>\nint c[1000]; int main() { int n, x; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), printf(\"%d\\n\", ++c[x]); }";
    for (name, code) in [
        ("a/Lab 4/src/BAG.C", &*right),
        ("a/Lab 4/src/main.c", "broken"),
        ("a/Lab 4/src/bag.h", "broken"),
        ("a/Lab 4/old/bag.c", &wrong),
        ("b/bag.c", &wrong),
        ("b/main.c", cheat),
        ("c/bag-2.c", &right),
        ("c/starter/bag.c", &course.read("problems/p/starter/bag.c")),
        ("d/one.c", &wrong),
        ("d/two.c", &right),
        ("e/main.c", cheat),
        ("f/bag.py", "print(1)"),
        ("g/bag.c", "syntax error"),
        ("h/bag.c", &course.read("problems/p/starter/bag.c")),
        ("h/bag_final.c", &right),
    ] {
        course.write(&format!("class/{name}"), code);
    }
    assert_eq!(
        verdicts(&course),
        ["a/p AC", "b/p WA", "c/p AC", "d/p REVIEW", "e/p REVIEW", "f/p REVIEW", "g/p CE", "h/p AC"]
    );
}

#[test]
fn several_problems_name_one_file_and_a_folder_tells_namesakes_apart() {
    let course = Course::new();
    for (problem, function, answer) in [("adding", "add", 5), ("times", "times", 6)] {
        course.write(&format!("problems/{problem}/problem.yaml"), "submit: [maths.py]");
        course.write(
            &format!("problems/{problem}/provided/check.py"),
            format!("import maths\nprint(maths.{function}(2, 3))"),
        );
        course.write(&format!("problems/{problem}/tests/a.yaml"), format!("a: {{ answer: {answer} }}"));
    }
    course.write("class/a/week1/maths.py", "add = lambda a, b: a + b\ntimes = lambda a, b: a * b");
    course.write("class/b/adding/maths.py", "add = lambda a, b: a + b");
    course.write("class/b/times/maths.py", "times = lambda a, b: a + b");
    assert_eq!(verdicts(&course), ["a/adding AC", "a/times AC", "b/adding AC", "b/times WA"]);

    course.write("more/c/adding/maths.py", "add = times = lambda a, b: a + b");
    course.write("more/d/adding/maths.py", "add = times = lambda a, b: a + b");
    course.write("more/d/times/solution.py", "times = lambda a, b: a * b");
    course.judge(&["grade", "more", "-p", "times"]).says("1 AC, 1 REVIEW");
}

#[test]
fn a_provided_driver_is_never_skipped_and_the_answers_follow_the_staffs_files() {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "reference: bag.py");
    course.write("problems/p/bag.py", "size = len");
    course.write("problems/p/tests/a.yaml", "a: {}");
    course.write("problems/p/provided/a.py", "import bag\nprint(bag.size(open('words.txt', 'rb').read()))");
    course.write("problems/p/provided/words.txt", "one\r\n");
    assert_verdict(&course.run("p", "mine.py", "print(4)"), "REVIEW");
    assert_verdict(&course.run("p", "bag.py", "size = lambda text: 4"), "AC");
    assert_verdict(&course.run("p", "bag.py", "size = ("), "CE");
    course.write("problems/p/provided/b.py", "import bag\nprint(-bag.size('ab'))");
    for start in ["a.py", "b.py"] {
        course.write("problems/p/problem.yaml", format!("reference: bag.py\nstart: {start}"));
        assert_verdict(&course.run("p", "bag.py", "size = len"), "AC");
    }
}

#[test]
fn a_staff_main_takes_the_place_of_the_students() {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "");
    course.write("problems/p/tests/a.yaml", "a: { answer: 7 }");
    let code = "#include <stdio.h>\ntypedef struct { int n; } box;\nbox make(void) { return (box){7}; }\nint main(void) { puts(\"8\"); }";
    course.write("problems/p/provided/testing.c", "int main(void) { box b = make(); printf(\"%d\", b.n); }");
    assert_verdict(&course.run("p", "a.c", code), "AC");
    assert_verdict(&course.run("p", "a.c", code.replace('7', "6").replace('8', "7")), "WA");
    course.write("problems/p/provided/box.h", "typedef struct { int n; } box;\nbox make(void);");
    course.write(
        "problems/p/provided/testing.c",
        "#include <stdio.h>\n#include \"box.h\"\nint main(void) { printf(\"%d\", make().n); }",
    );
    assert_verdict(&course.run("p", "a.c", code), "AC");
}

#[test]
fn a_library_a_jar_and_data_are_provided() {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "");
    course.write("problems/p/tests/a.yaml", "a: { answer: 42 }");
    course.write("problems/p/provided/data/n.txt", "21");
    course.write("problems/p/provided/staff.h", "int twice(int);");
    course.write("problems/p/provided/staff.c", "int twice(int n) { return 2 * n; }");
    course.write("problems/p/provided/staff.py", "twice = lambda n: 2 * n\nif __name__ == '__main__': print('demo')");
    course.write("jar/Staff.java", "public class Staff { public static int twice(int n) { return 2 * n; } }");
    let build = "javac Staff.java && jar cf ../problems/p/provided/staff.jar Staff.class";
    assert!(Command::new("sh").args(["-c", build]).current_dir(course.path("jar")).status().unwrap().success());
    let c = "#include <stdio.h>\n#include <staff.h>\nint main() { int n; fscanf(fopen(\"data/n.txt\", \"r\"), \"%d\", &n); printf(\"%d\", twice(n)); }";
    course.write("class/c/a.c", c);
    course.write(
        "class/java/A.java",
        "class A { public static void main(String[] a) { System.out.println(Staff.twice(21)); } }",
    );
    course.write("class/python/a.py", "import staff\nprint(staff.twice(int(open('data/n.txt').read())))");
    course.write("class/python/staff/__init__.py", "twice = lambda n: 0");
    course.write("class/python/data/n.txt", "0");
    assert_eq!(verdicts(&course), ["c/p AC", "java/p AC", "python/p AC"]);

    course.write("problems/p/problem.yaml", "languages: [C, Python3]");
    assert_eq!(verdicts(&course), ["c/p AC", "java/p REVIEW", "python/p AC"]);
    course.write("problems/p/problem.yaml", "languages: [pyton]");
    course.judge(&["gen"]).exits(2).says("did you mean `python`");
}

#[test]
fn a_students_own_makefile_builds_afresh_and_only_their_errors_are_ce() {
    let course = Course::new();
    course.write("problems/p/problem.yaml", "languages: { c: { compile: make } }");
    course.write("problems/p/tests/a.yaml", "a: { answer: hi }");
    let code = "#include <stdio.h>\nint main() { puts(\"hi\"); }";
    for (student, makefile, code) in [
        ("fine", "app: a.c\r\n\tcc -o app a.c\r\n", code),
        ("error", "app: a.c\n\tcc -o app a.c\n", "int main() { return x; }"),
        ("no-tool", "app: a.c\n\tanother-cc -o app a.c\n", code),
        ("no-program", "all:\n\ttrue\n", code),
    ] {
        course.write(&format!("class/{student}/Makefile"), makefile);
        course.write(&format!("class/{student}/a.c"), code);
        course.write(&format!("class/{student}/try.c"), "int main() {}");
        course.write_executable(&format!("class/{student}/app"), std::fs::read("/bin/false").unwrap());
    }
    assert_eq!(verdicts(&course), ["error/p CE", "fine/p AC", "no-program/p CE", "no-tool/p REVIEW"]);

    // The language's own smallest program would not build with this command.
    course.write(
        "problems/p/problem.yaml",
        "languages: { c: { compile: 'gcc -include staff.h -o {binary} {sources}' } }",
    );
    course.write("problems/p/provided/staff.h", "");
    assert_verdict(&course.run("p", "a.c", "int main() { return x; }"), "CE");
    assert_verdict(&course.run("p", "a.c", code), "AC");
}

#[test]
fn students_get_the_starter_and_the_provided_files_but_never_the_reference() {
    let course = example("make-lookup");
    course.judge(&["export", "p", "--to", "public", "--out", "out"]).exits(0);
    assert!(["lookup.c", "Makefile"].iter().all(|name| course.path(&format!("out/starter/{name}")).exists()));
    course.judge(&["-C", "out", "run", "p", "starter"]).exits(1).says("WA");
    course.write("out/lookup.c", course.read("problems/p/reference.c"));
    course.judge(&["-C", "out", "run", "p", "out"]).exits(0);
    course.write("problems/p/starter/lookup.c", course.read("problems/p/reference.c"));
    course.judge(&["export", "p", "--to", "public", "--out", "again"]).exits(2).says("would give away");
}

#[test]
fn each_kind_starts_as_a_copy_of_its_example() {
    let course = Course::new();
    let help = course.judge(&["new", "p", "--kind", "?"]).stderr;
    let kinds = help.split_once("possible values: ").unwrap().1.split(']').next().unwrap();
    for kind in kinds.split(',').map(str::trim) {
        course.judge(&["new", kind, "--kind", kind]).exits(0);
        let spec = course.read(&format!("problems/{kind}/problem.yaml"));
        let examples = std::fs::read_dir(shipped("examples")).unwrap().map(|entry| entry.unwrap().path());
        let mut specs = examples.map(|dir| std::fs::read_to_string(dir.join("problem.yaml")).unwrap());
        assert!(specs.any(|example| spec.ends_with(&example)), "{kind}");
    }
    course.judge(&["verify", "provided", "--mutants", "0"]).exits(0);
}
