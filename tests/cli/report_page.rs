//! `report.html`, in a browser.

use std::process::Command;

use serde_json::json;

use crate::lms::{RIGHT, WRONG, course};
use crate::similarity;
use crate::support::{Course, Ran, has};

/// Opens the report at `address`, runs `steps`, and gives what they passed to `see`.
fn seen(course: &Course, address: &str, steps: &str) -> String {
    let script = format!(
        r##"<script>(() => {{
        const one = (selector) => document.querySelector(selector), all = (selector) => [...document.querySelectorAll(selector)];
        const seen = [], see = (...values) => seen.push(values.join(" "));
        const look = () => see($("rows").children.length, "from", one("#rows .name")?.textContent);
        const type = (text) => Object.assign($("search"), {{ value: text }}).oninput();
        const open = (address) => {{ location.hash = address; dispatchEvent(new HashChangeEvent("hashchange")); }};
        try {{ {steps} }} catch (error) {{ see(error.stack); }}
        document.body.textContent = `[[${{seen.join("; ")}}]]`;
        }})()</script>"##
    );
    let page = course.write("driven.html", course.read("results/report.html") + &script);
    let mut chromium = Command::new("chromium");
    // It will not start as root with its own sandbox.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.args(["--headless", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    chromium.args(["--host-resolver-rules=MAP * ~NOTFOUND"]);
    chromium.arg(format!("--user-data-dir={}", course.path("profile").display()));
    let ran = Ran::from(chromium.arg(format!("file://{}{address}", page.display())).output().unwrap()).exits(0);
    let (_, rest) = ran.stdout.split_once("<body>[[").expect("the steps came to their end");
    rest.rsplit_once("]]").unwrap().0.into()
}

#[test]
fn a_large_class_is_sorted_filtered_and_searched_from_the_keyboard() {
    if !has("chromium") {
        return;
    }
    let course = course();
    let graded = |n: usize| {
        let test = |at: usize| {
            let verdict = if at == n % 10 && n % 2 == 1 { "WA" } else { "AC" };
            json!({ "name": format!("t{at}"), "group": "all", "hidden": false, "verdict": verdict, "cpu_ms": 1, "wall_ms": 1,
                "memory_kib": 900, "detail": (verdict == "WA").then(|| json!({ "output": "<i>printed</i>" })) })
        };
        json!({ "student": format!("Student {n}"), "problem": "sum", "verdict": (["AC", "WA"][n % 2]), "score": ([100, 40][n % 2]),
            "max_score": 100, "tests": (0..20).map(test).collect::<Vec<_>>() })
    };
    course.write("big.json", json!({ "schema": 1, "results": (0..1000).map(graded).collect::<Vec<_>>() }).to_string());
    course.judge(&["report", "big.json", "--reveal"]).exits(0);
    let steps = r##"
        see($("revealed").hidden); look();
        one("#head .score").focus(); one("#head .score").click(); look(); see(document.activeElement.value);
        all("#failures button").find((it) => it.title.endsWith("t1")).click(); look();
        type("student 98x"); see($("empty").textContent);
        type("student 99"); look(); const before = location.hash;
        $("search").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
        see(one("dialog[open] pre").textContent.trim());
        $("detail").dispatchEvent(new MouseEvent("click", { detail: 2 })); see($("detail").open);
        open(before); see($("detail").open); look();
        see(all("#class button").filter((it) => it.tabIndex === 0).length < 15);"##;
    let expected = "true; 1000 from Student 0; 1000 from Student 1; Score; 100 from Student 1; \
        No student has all of: “student 98x” in the name; wrong answer, on t1. Show all; 1 from Student 991; \
        &lt;i&gt;printed&lt;/i&gt;; true; false; 1 from Student 991; true";
    assert_eq!(seen(&course, "", steps), expected);
}

#[test]
fn a_link_opens_a_students_code_and_the_total_has_everyone_in_the_gradebook() {
    if !has("chromium") {
        return;
    }
    let course = similarity::class();
    course.write("problems/twice/problem.yaml", "extends: sum\n");
    course.write("submissions/copy/twice.py", RIGHT);
    course.write("submissions/sample0/twice.py", "# </script>\nprint(nothing)\n");
    course.write("submissions/sample1/twice.py", WRONG);
    course.write("submissions/sample2/twice.py", "print(1 - 1)\n");
    course.write("submissions/sample3/twice.py", "print(-1)\n");
    course.write("export.csv", "Username,Lab [Total Pts: 10] |1\ncopy,\nabsentee,\n");
    course.judge(&["grade", "-p", "sum", "-p", "twice", "--gradebook", "export.csv"]).exits(0);
    let steps = r##"
        look(); see(one("dialog[open] .named").textContent, one("dialog[open] .comment").textContent);
        one("dialog .close").click(); see(...all("#failures button").slice(0, 1).map((it) => it.textContent), all("#failures button").length);
        one("#tabs button").click(); see(all("#rows .row").slice(0, 2).map((it) => it.textContent)); see($("left-out").textContent);
        one("#tabs button:last-child").click();
        all("#pairs button").find((it) => it.textContent.endsWith("copy and original")).click();
        see(...all(".pane").map((pane) => pane.querySelector(".p0").textContent));"##;
    let expected = "1 from sample0; print(nothing) # &lt;/script&gt;; 2WA“1 2” gives “0”, not “3” 3; \
        (absentee)MISSING–in the gradebook only,copyAC200/200AC 100AC 100; \
        The mean, the median and the chart leave out those who handed in nothing (1).; def plus(p, q): def add(left, right):";
    assert_eq!(seen(&course, "#problem=twice&verdict=RE&student=sample0", steps), expected);
}
