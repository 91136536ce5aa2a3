//! Late work, attempts, manual points and the teacher's adjustments.

use itertools::Itertools;
use serde_json::Value;

use crate::lms::{PARTLY, RIGHT, WRONG};
use crate::support::{Course, Ran, files_in};

const HEADER: &str = "student,problem,group,points,due,comment\n";

/// `sum`, with 30 points for its small test, 50 for its large one, and 20 for style.
fn course(more: &str) -> Course {
    let course = Course::with_sum();
    let groups = "groups: { a: { points: 30 }, b: { points: 50 }, style: { points: 20, scoring: manual } }";
    let late = "due: 2027-01-15 23:59\nlate: { per_day: 10%, grace: 15m }";
    course.write("problems/sum/problem.yaml", format!("{groups}\n{late}\n{more}"));
    course
}

/// As Blackboard names it. `time` is the day in January, the hour and the minute.
fn hand_in(course: &Course, student: &str, time: &str, code: &str) {
    course.write(&format!("submissions/Lab_{student}_attempt_2027-01-{time}-00_sum.py"), code);
}

/// Each student's raw and final score.
fn scores(ran: Ran) -> String {
    let results = ran.exits(0).json()["results"].take();
    results.as_array().unwrap().iter().map(|it| format!("{}>{}", it["raw_score"], it["score"])).join(" ")
}

#[test]
fn a_term_ends_with_the_grades_worked_out_by_hand() {
    let course = course("attempt: best\n");
    course.write("problems/sum/tests/b.ans", "7655\n");
    hand_in(&course, "s1", "15-23-59", RIGHT);
    hand_in(&course, "s2", "16-00-14", RIGHT);
    hand_in(&course, "s3", "17-10-00", RIGHT);
    hand_in(&course, "s4", "14-09-00", PARTLY);
    hand_in(&course, "s4", "22-09-00", RIGHT);
    hand_in(&course, "s5", "15-12-00", WRONG);
    hand_in(&course, "s6", "30-12-00", PARTLY);
    assert_eq!(scores(course.judge(&["grade", "--json"])), "30>null 30>null 30>null 30>null 0>null 30>null");
    assert!(course.read("results/feedback/s1.txt").contains("30 points from the tests"));

    let mut sheet = course.read("results/manual.csv");
    for (student, points) in [("s1", 18), ("s2", 20), ("s3", 10), ("s4", 15), ("s6", 5)] {
        sheet = sheet.replace(&format!("{student},sum,style,"), &format!("{student},sum,style,{points}"));
    }
    course.write("results/manual.csv", &sheet);
    course.judge(&["report"]).exits(2).says("manual.csv has your points, but is never read");
    course.write("adjustments.csv", &sheet);
    assert_eq!(scores(course.judge(&["report", "--json"])), "30>48 30>50 30>20 30>45 0>null 30>0");
    assert_eq!(course.read("results/manual.csv"), format!("{HEADER}s5,sum,style,,,\n"));

    course.write("problems/sum/tests/b.ans", "7654\n");
    assert_eq!(scores(course.judge(&["grade", "--json"])), "80>98 80>100 80>70 30>45 0>null 30>0");

    sheet += "s4,sum,,,2027-01-21 23:59,Extension.\ns5,sum,,55,,Agreed on appeal.\ns1,sum,a,10,,\n";
    course.write("adjustments.csv", &sheet);
    let last = "80>78 80>100 80>70 80>85 0>55 30>0";
    assert_eq!(scores(course.judge(&["report", "--json"])), last);
    course.write("export.csv", "Username,Lab [Total Pts: 10] |1\ns1,\ns2,\ns3,\ns4,\ns5,\ns6,\ns7,\n");
    assert_eq!(scores(course.judge(&["grade", "--json", "--rerun", "--gradebook", "export.csv"])), last);
    assert!(course.read("results/gradebook.csv").ends_with("s1,7.80\ns2,10.00\ns3,7.00\ns4,8.50\ns5,5.50\ns6,0.00\n"));
    assert_eq!(course.read("adjustments.csv"), sheet);
    assert!(!course.path("results/manual.csv").exists());

    let steps = "From the tests, on attempt 2 of 2, the best 80 style, given by the teacher out of 20 +15 \
        1 day late for the extension to 2027-01-21 23:59, at 10% a day -10 Final score 85 From the teacher Extension.";
    let feedback = course.read("results/feedback/s4.txt");
    assert!(feedback.split_whitespace().join(" ").contains(steps), "{feedback}");
    assert!(course.read("results/grades.csv").contains("Set to 55 by the teacher: +55,Agreed on appeal."));

    course.write("adjustments.csv", "");
    assert_eq!(scores(course.judge(&["report", "--json"])), "80>null 80>null 80>null 30>null 0>null 30>null");
}

#[test]
fn each_rule_for_attempts_takes_its_own_and_no_other_attempt_shows_a_hidden_test() {
    for (rule, expected) in [("latest", "0>0"), ("on_time", "30>30"), ("best", "80>80")] {
        let course = course(&format!("attempt: {rule}\n"));
        for (time, code) in [("10-09-00", RIGHT), ("12-09-00", PARTLY), ("17-09-00", WRONG)] {
            hand_in(&course, "s1", time, code);
        }
        course.write("adjustments.csv", "student,group,points\ns1,style,0\n");
        course.judge(&["grade", "--shard", "1/1"]).exits(0);
        assert_eq!(scores(course.judge(&["report", "results/shards/1-of-1", "--json"])), expected, "{rule}");
        for file in files_in(&course.path("results")) {
            assert!(
                !String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("7000 654"),
                "{}",
                file.display()
            );
        }
    }
}

#[test]
fn an_attempt_that_a_person_must_look_at_counts_only_if_it_could_be_the_best() {
    let course = course("attempt: best\n");
    for (student, code) in [("s1", RIGHT), ("s2", PARTLY)] {
        hand_in(&course, student, "10-09-00", code);
        hand_in(&course, student, "11-09-00", "import a_library_that_is_missing\n");
    }
    course.write("adjustments.csv", "student,group,points\ns1,style,20\ns2,style,20\n");
    hand_in(&course, "s3", "10-09-00", WRONG);
    hand_in(&course, "s3", "18-09-00", "import a_library_that_is_missing\n");
    assert_eq!(scores(course.judge(&["grade", "--json"])), "80>100 null>null null>null");
    course.judge(&["report"]).says("attempt 1 earns 30 from the tests");
    course.write("adjustments.csv", "student,group,points\ns3,style,20\ns3,a,30\ns3,b,50\n");
    assert!(scores(course.judge(&["report", "--json"])).ends_with(" null>70"));
}

#[test]
fn own_tests_or_a_report_that_come_late_do_not_make_the_work_late() {
    let course = course("");
    hand_in(&course, "s1", "10-09-00", RIGHT);
    course.write("submissions/Lab_s1_attempt_2027-01-19-09-00-00_test_sum.py", "import unittest\nimport sum\n");
    for (student, code) in [("s2", RIGHT), ("s3", WRONG)] {
        hand_in(&course, student, "10-09-00", code);
        course.write(&format!("submissions/Lab_{student}_attempt_2027-01-19-09-00-00_notes.pdf"), "%PDF");
    }
    course.write("adjustments.csv", "student,group,points\ns1,style,20\ns2,style,20\ns3,style,20\n");
    assert_eq!(scores(course.judge(&["grade", "--json"])), "80>100 80>100 null>null");
}

#[test]
fn a_download_without_times_loses_no_points() {
    let course = course("");
    course.write("submissions/sampleone_LATE_501_9001_sum.py", RIGHT);
    course.write("adjustments.csv", "student,group,points\n501,style,100%\n");
    assert_eq!(scores(course.judge(&["grade", "--json"]).says("No points are taken for lateness")), "80>100");
}

#[test]
fn adjustments_are_read_as_spreadsheets_save_them_and_a_row_that_fits_nothing_is_an_error() {
    let course = course("");
    hand_in(&course, "007", "18-09-00", RIGHT);
    course.judge(&["grade"]).exits(0);
    let utf16: Vec<_> = "\u{feff}student\tgroup\tpoints\tdue\r\n007\tstyle\t7.5\t18-Jan-27\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms = [
        format!("{HEADER}007,sum,style,7.5,2027-01-18 23:59,Fine, but long.\n").into_bytes(),
        "\u{feff}Lab 3;;;\r\n\r\nStudent;Group;Points;Due;Notes\r\n;;;;\r\n7; Style ;7,5;18.01.2027 23:59;x\r\n".into(),
        format!("{HEADER}007,SUM,style,7.5/20,,\n{HEADER}007,sum,,,1/18/27 11:59 PM,\n").into_bytes(),
        utf16,
    ];
    for form in forms {
        course.write("adjustments.csv", &form);
        assert_eq!(scores(course.judge(&["report", "--json"])), "80>87.5", "{}", String::from_utf8_lossy(&form));
    }
    let before = course.read("results/grades.csv");
    for (row, complaint) in [
        ("070,sum,style,8,,", "no student is called `070`"),
        ("007,summ,style,8,,", "did you mean `sum`"),
        ("007,sum,stile,8,,", "it has a, b, style"),
        ("007,sum,style,80,,", "style is worth 20"),
        ("007,sum,,750,,", "too much even with a bonus"),
        ("007,sum,,-5,,", "looks like a change"),
        ("007,sum,,,2/3/2027,", "which is the day"),
        ("007,sum,,,1/18/2027 0:00,", "the start or the end"),
        ("007,sum,,,2026-01-18,", "before the problem's due time"),
        ("007,sum,,,,\"Nice work\n007,sum,,75,,", "a quote is not closed"),
        ("007,sum,style,9,,", "another score for style"),
    ] {
        course.write("adjustments.csv", format!("{HEADER}007,sum,style,8,,\n{row}\n"));
        course.judge(&["report"]).exits(2).says("adjustments.csv, line 3").says(complaint);
    }
    course.write("adjustments.csv", "student,pionts,comment\n007,8,\n");
    course.judge(&["report"]).exits(2).says("did you mean `points`");
    course.write("adjustments.csv", "student,part,points\n007,style,8\n");
    course.judge(&["report"]).exits(2).says("not in the column `group`");
    std::fs::remove_file(course.path("adjustments.csv")).unwrap();
    course.judge(&["report"]).exits(2).says("these results have adjustments");
    assert_eq!(course.read("results/grades.csv"), before);
    assert_eq!(scores(course.judge(&["report", "results/history/002", "--json"])), "80>87.5");
}

#[test]
fn a_platform_gets_the_tests_points_until_the_teacher_has_given_the_rest() {
    let course = course("");
    course.write("work/sum.py", PARTLY);
    let score = |at: &str| {
        let out = course.path("gradescope.json").display().to_string();
        let work = course.path("work").display().to_string();
        course.judge(&["-C", at, "grade", &work, "--student", "s1", "--gradescope", &out]).exits(0);
        serde_json::from_str::<Value>(&course.read("gradescope.json")).unwrap()["score"].take()
    };
    course.judge(&["export", "sum", "--to", "gradescope", "--out", "platform"]).exits(0).says("the tests' 80 points");
    assert_eq!([score("."), score("platform")], [30, 30]);
    course.write("adjustments.csv", "student,group,points\ns1,style,12\ns2,style,20\n");
    assert_eq!([score("."), score("platform")], [42, 30]);
}

#[test]
fn a_rule_for_lateness_that_could_be_misread_is_refused() {
    let course = Course::with_sum();
    course.write("submissions/s1/sum.py", RIGHT);
    for (spec, complaint) in [
        ("late: { per_day: 10% }", "there is no `due`"),
        ("due: 2027-01-15\nlate: { per_day: 0.1 }", "like 10%"),
        ("due: 2027-01-15\nlate: { per_day: 10%, grace: 15 }", "with its unit"),
        ("groups: { style: { points: 10, scoring: manual } }", "every group is manual"),
    ] {
        course.write("problems/sum/problem.yaml", spec);
        course.judge(&["grade"]).exits(2).says(complaint);
    }
}
