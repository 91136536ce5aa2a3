//! A notebook is its code cells.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::support::{Course, assert_verdict};

const ADDS: [&str; 2] = ["!pip install nothing\na, b = map(int, input().split())", "print(a + b)"];

/// A text cell, and then these code cells. Jupyter saves a source as a list of lines, and other tools as one string.
fn notebook(cells: &[&str]) -> String {
    let code = |(at, text): (usize, &&str)| {
        let source = if at % 2 == 0 { json!(text.split_inclusive('\n').collect::<Vec<_>>()) } else { json!(text) };
        json!({ "cell_type": "code", "source": source, "outputs": [{ "text": "print(0)" }] })
    };
    let text = json!({ "cell_type": "markdown", "source": ["It isn't code."] });
    let cells: Vec<_> = [text].into_iter().chain(cells.iter().enumerate().map(code)).collect();
    json!({ "nbformat": 4, "metadata": {}, "cells": cells }).to_string()
}

fn run(course: &Course, folder: &str) -> Value {
    course.judge(&["run", "sum", folder, "--json"]).json()["results"][0].take()
}

#[test]
fn what_only_ipython_understands_is_left_out_and_nothing_else() {
    let cells = [
        "%matplotlib inline\n!ls \\\n  -l\nfiles = !ls\nlen?\nif True:\n    !echo hi",
        "%%bash\necho it's not Python",
        "from __future__ import annotations\n%time a, b = map(int, input().split())",
        "text = '''\n%d\n!'''  # isn't (\nzero = (len(text)\n% 5\n!= 0)",
        "%%time\ntotal = a + b + zero",
        "  display(total)\r\n",
    ];
    let result = Course::with_sum().run("sum", "Lab 1.ipynb", format!("\u{feff}{}", notebook(&cells)));
    assert_verdict(&result, "AC");
    assert_eq!(result["files"], json!(["Lab 1.ipynb"]));
}

#[test]
fn errors_and_broken_rules_name_the_cell() {
    let course = Course::with_sum();
    let crash = course.run("sum", "a.ipynb", notebook(&["x = 1", "%pwd\nprint(x / 0)"]));
    assert!(
        crash["tests"][0]["detail"]["message"].as_str().unwrap().contains("line 2 of code cell 2 of a.ipynb"),
        "{crash}"
    );
    let broken = course.run("sum", "a.ipynb", notebook(&["x = 1", "", "\n\nx = = 2"]));
    assert!(broken["message"].as_str().unwrap().contains("line 3 of code cell 3 of a.ipynb"), "{broken}");
    course.write("problems/sum/problem.yaml", "rules: { forbid: [map] }\nsubmit: [adder.ipynb]\n");
    let refused = course.run("sum", "a.ipynb", notebook(&ADDS));
    assert_eq!(refused["message"], "line 2 of code cell 1 of a.ipynb uses `map`, which is forbidden");
}

#[test]
fn checkpoints_and_an_export_leave_no_doubt_but_another_script_of_its_name_does() {
    let course = Course::with_sum();
    course.write("work/lab.ipynb", notebook(&ADDS));
    course.write("work/.ipynb_checkpoints/lab-checkpoint.ipynb", notebook(&["input()"]));
    let exported = "#!/usr/bin/env python\n# In[1]:\n\nget_ipython().system('pip install nothing')\n\
        a, b = map(int, input().split())\n\n# In[2]:\n\nprint(a + b)\n";
    course.write("work/lab.py", exported);
    let result = run(&course, "work");
    assert_verdict(&result, "AC");
    assert!(result.get("repairs").is_none(), "{result}");
    course.write("work/lab.py", "print(input())");
    assert_verdict(&run(&course, "work"), "REVIEW");
}

#[test]
fn a_damaged_one_is_for_a_person_to_look_at() {
    let course = Course::with_sum();
    let in_r = json!({ "nbformat": 4, "metadata": { "kernelspec": { "language": "R" } }, "cells": [] }).to_string();
    for (text, cause) in [
        (&notebook(&ADDS)[..80], "it is damaged"),
        ("", "it is damaged"),
        (r#"{ "nbformat": 3, "worksheets": [] }"#, "older than 4"),
        (&in_r, "not in Python"),
    ] {
        let result = course.run("sum", "a.ipynb", text);
        assert_verdict(&result, "REVIEW");
        assert!(result["message"].as_str().unwrap().contains(cause), "{result}");
    }
    course.write("problems/sum/problem.yaml", "submit: [lab.py]\n");
    course.write("work/lab.ipynb", "<<<<<<< HEAD");
    course.write("work/helper.py", "x = input()");
    assert_verdict(&run(&course, "work"), "REVIEW");
}

#[test]
fn they_are_found_in_a_download_with_their_helpers_and_serve_as_the_reference() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.yaml", "reference: reference.ipynb\n");
    course.write("problems/sum/reference.ipynb", notebook(&ADDS));
    course.write("problems/sum/tests/c.in", "5 6\n");
    let mut download = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("studentone_1_11_sum-1.ipynb", notebook(&ADDS)),
        ("studentthree_3_31_sum.ipynb", notebook(&["print(3)"])),
        ("studenttwo_2_21_sum.ipynb", notebook(&["from helper import add", "print(add(*map(int, input().split())))"])),
        ("studenttwo_2_22_helper.py", "def add(a, b):\n    return a + b\n".into()),
    ] {
        download.start_file(name, SimpleFileOptions::default()).unwrap();
        download.write_all(text.as_bytes()).unwrap();
    }
    course.write("download.zip", download.finish().unwrap().into_inner());
    let json = course.judge(&["grade", "download.zip", "--json"]).json();
    let verdicts: Vec<_> = json["results"].as_array().unwrap().iter().map(|it| &it["verdict"]).collect();
    assert_eq!(verdicts, ["AC", "WA", "AC"]);
}
