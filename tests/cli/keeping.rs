//! `judge` destroys no file and no grade that a person made.

use std::fs;

use crate::lms::{PARTLY, RIGHT, course, fill};

#[test]
fn a_regrade_keeps_hand_edits_and_earlier_feedback() {
    let course = course();
    course.write("submissions/one_501_9001_a.py", PARTLY);
    course.write("submissions/two_502_9002_b.py", format!("# Another source.\n{PARTLY}"));
    course.judge(&["grade"]).exits(0);
    course.judge(&["grade"]).exits(0);
    assert!(!course.path("results/history").exists());

    let feedback = course.read("results/feedback/one_501.txt");
    course.write("results/feedback/one_501.txt", format!("{feedback}See me."));
    course.judge(&["grade"]).exits(0).says("results/history/001").says("changes, 1 file: feedback/one_501.txt");
    assert!(course.read("results/history/001/feedback/one_501.txt").ends_with("See me."));
    assert_eq!(course.read("results/feedback/one_501.txt"), feedback);

    course.write("problems/sum/tests/b.in", "7 6\n");
    course.write("problems/sum/tests/b.ans", "13\n");
    fs::remove_file(course.path("submissions/two_502_9002_b.py")).unwrap();
    let ran = course.judge(&["grade"]).exits(0).says("The tests changed for sum.");
    assert!(!ran.stdout.contains("your own changes"), "{}", ran.stdout);
    assert_eq!(course.read("results/history/002/feedback/one_501.txt"), feedback);
    assert!(course.read("results/history/002/feedback/two_502.txt").contains("40/100"));
    assert!(!course.path("results/feedback/two_502.txt").exists());
}

#[test]
fn an_edit_that_quotes_hidden_tests_is_kept_with_a_warning() {
    let course = course();
    course.write("submissions/one/a.py", PARTLY);
    course.judge(&["grade", "--reveal=students"]).exits(0);
    course.write("results/feedback/one.txt", course.read("results/feedback/one.txt") + "See me.");
    course.judge(&["grade"]).exits(0).says("they may quote hidden tests");
    assert!(course.read("results/history/001/feedback/one.txt").ends_with("See me."));
    assert!(!course.read("results/history/001/results.json").contains("7000 654"));
}

#[test]
fn results_that_an_editor_saved_leave_no_hidden_test_in_earlier_feedback() {
    let course = course();
    course.write("submissions/one/a.py", PARTLY);
    course.judge(&["grade", "--reveal=students"]).exits(0);
    assert!(course.read("results/feedback/one.txt").contains("7000 654"));
    course.write("results/results.json", format!("\u{feff}{}", course.read("results/results.json")));
    course.judge(&["grade"]).exits(0);
    assert!(!course.read("results/history/001/feedback/one.txt").contains("7000 654"));
}

#[test]
fn a_teachers_file_is_kept_or_refused() {
    let course = course();
    course.write("submissions/one/a.py", PARTLY);
    for name in ["mine/grades.csv", "mine/gradebook.csv", "junit.xml", "mine.zip", "problems/problem.schema.json"] {
        course.write(name, "mine");
    }
    let grade = ["grade", "--out", "mine", "--junit", "junit.xml"];
    course.judge(&grade).exits(0).says("kept as junit.xml.kept-1").says("1 file: grades.csv");
    course.write("submissions/one/a.py", RIGHT);
    course.judge(&grade).exits(0);
    assert!(!course.path("junit.xml.kept-2").exists());
    course.judge(&["grade", "--out", "mine", "--gradebook", "mine/grades.csv"]).exits(2).says("is where results go");

    let export = |name| course.judge(&["export", "sum", "--to", "public", "--out", name]);
    export("mine.zip").exits(2).says("no record of writing");
    export("public.zip").exits(0);
    course.write("problems/sum/statement.md", "Add.");
    export("public.zip").exits(0);

    course.judge(&["new", "largest"]).exits(0);
    course.write("failing.in", "mine");
    let wrong = "problems/largest/solutions/wrong_answer/starts_at_zero.py";
    course.judge(&["stress", "largest", wrong, "--save", "failing.in"]).exits(1);
    for name in [
        "mine/history/001/grades.csv",
        "mine/gradebook.csv",
        "junit.xml.kept-1",
        "mine.zip",
        "problems/problem.schema.json.kept-1",
        "failing.in.kept-1",
    ] {
        assert_eq!(course.read(name), "mine", "{name}");
    }
}

#[test]
fn a_regrade_replaces_only_the_grades_that_judge_gave() {
    // The first release kept no record of what it wrote.
    for has_record in [true, false] {
        let course = course();
        let hand_in = |code| ["one", "two", "three"].map(|it| course.write(&format!("submissions/{it}/a.py"), code));
        let header = "Username,Lab [Total Pts: 10] |1\n";
        hand_in(PARTLY);
        let filled = fill(&course, format!("{header}one,\ntwo,Needs Grading\nthree,-\n"), &[]);
        assert_eq!(filled, format!("{header}one,4.00\ntwo,4.00\nthree,4.00\n"));
        if !has_record {
            fs::remove_file(course.path("results/.judge-written")).unwrap();
            course.write("results/gradebook.csv", filled.replace("two,4.00", "two,7.00"));
        }

        hand_in(RIGHT);
        course.judge(&["grade"]).exits(0);
        let export = format!("{header}one,4\ntwo,7.00\nthree,Excellent\n");
        assert_eq!(fill(&course, &export, &[]), format!("{header}one,10.00\n"));
        assert!(course.read("results/left-out.csv").contains("has 7.00, which judge did not give"));
        assert_eq!(fill(&course, &export, &["--replace-grades"]).matches("10.00").count(), 3);
        course.judge(&["grade", "--gradebook", "export.csv"]).exits(0).says("(one) had 4");
    }
}
