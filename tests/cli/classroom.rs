//! `init` and `export`: a new course, the students' copy of it, and Gradescope.

use std::fs::{self, File};
use std::process::Command;

use serde_json::Value;

use crate::lms::{PARTLY, course};
use crate::support::{Course, Ran, files_in, has};

#[test]
fn a_new_course_grades_at_once_and_gives_students_only_public_tests() {
    let home = Course::new();
    home.judge(&["init", "course"]).exits(0);
    let spec = home.read("course/problems/largest/problem.yaml").replace("10^4", "2e3") + "tests: { hidden: 8 }\n";
    home.write("course/problems/largest/problem.yaml", spec);
    let graded = home.judge(&["-C", "course", "grade"]).exits(0);
    graded.says("sample-first-ten       WA   40").says("5 students: 1 AC, 3 WA, 1 CE");

    home.judge(&["-C", "course", "export", "largest", "--to", "public", "--out", "public"]).exits(0);
    let secret = home.read("course/.judge/secret");
    let private =
        ["course/testdata/largest/hidden", "course/problems/largest/solutions"].map(|dir| files_in(&home.path(dir)));
    let private = private.into_iter().flatten().filter(|path| path.extension().is_some_and(|it| it != "ans"));
    let mut private: Vec<_> = private.map(|path| fs::read_to_string(path).unwrap()).collect();
    // A bound is tested in secret even if a public test happens to be that input.
    let public = files_in(&home.path("course/testdata/largest/public"));
    private.retain(|text| public.iter().all(|path| fs::read_to_string(path).unwrap() != *text));
    private.push(home.read("course/problems/largest/reference.py"));
    for path in files_in(&home.path("public")) {
        let text = fs::read_to_string(&path).unwrap();
        assert!(!private.contains(&text) && !text.contains(secret.trim()), "{}", path.display());
    }
    home.write("public/largest.py", home.read("course/submissions/sample-first-ten/largest.py"));
    let ran = home.judge(&["-C", "public", "run", "largest", "public"]).exits(1).says("40/100").says("Difference");
    assert!(!ran.stdout.contains("hidden"));

    // Staff grade the student's whole repository.
    fs::create_dir(home.path("clones")).unwrap();
    fs::rename(home.path("public"), home.path("clones/sample")).unwrap();
    home.judge(&["-C", "course", "grade", "clones"]).exits(0).says("sample   WA   40");
}

#[test]
fn init_pins_the_secret_and_overwrites_nothing() {
    let course = Course::new();
    course.write("judge.toml", "[languages.python]\ntime_factor = 4\n");
    course.judge(&["init"]).exits(0);
    let settings = course.read("judge.toml");
    assert!(settings.contains("secret_fingerprint = ") && settings.ends_with("time_factor = 4\n"));
    course.judge(&["init"]).exits(0).says("nothing was missing");
    assert_eq!(course.read("judge.toml"), settings);

    Ran::from(course.command(&["grade"]).env("JUDGE_SECRET", "another").output().unwrap())
        .exits(2)
        .says("is not this course's secret");
    fs::remove_file(course.path(".judge/secret")).unwrap();
    course.judge(&["grade"]).exits(2).says("set JUDGE_SECRET");
}

#[test]
fn the_workflows_pass_actionlint_and_students_get_only_theirs() {
    let course = course();
    course.judge(&["init", "--ci", "github,gitlab"]).exits(0);
    course.judge(&["export", "sum", "--to", "public", "--out", "public"]).exits(0);
    let workflows = [".github/workflows/judge.yml", "public/.github/workflows/judge.yml"].map(|name| course.path(name));
    if has("actionlint") {
        Ran::from(Command::new("actionlint").args(workflows).output().unwrap()).exits(0);
    }
    for name in [".github/workflows/judge.yml", ".gitlab-ci.yml"] {
        let [staff, student] = [name.into(), format!("public/{name}")].map(|name: String| course.read(&name));
        assert!(staff.contains("JUDGE_SECRET") && !student.contains("JUDGE_SECRET"));
        assert!([staff, student].iter().all(|text| serde_yaml::from_str::<serde_yaml::Mapping>(text).is_ok()));
    }

    course.write("public/sum.py", PARTLY);
    let pipeline: serde_yaml::Value = serde_yaml::from_str(&course.read("public/.gitlab-ci.yml")).unwrap();
    let mut job = Command::new("sh");
    job.args(["-c", pipeline["judge"]["script"][2].as_str().unwrap()]).current_dir(course.path("public"));
    Ran::from(job.output().unwrap()).exits(0);
    assert!(course.read("public/junit.xml").contains(r#"tests="1" failures="0""#));
}

/// Runs the exported autograder on `code`, in a copy of Gradescope's folders.
fn on_gradescope(code: &str, deadline: &str) -> Value {
    let (course, platform) = (course(), Course::new());
    course.judge(&["export", "sum", "--to", "gradescope", "--out", "gs.zip", "--deadline", deadline]).exits(0);
    let mut zip = zip::ZipArchive::new(File::open(course.path("gs.zip")).unwrap()).unwrap();
    zip.extract(platform.path("autograder/source")).unwrap();
    drop(course);
    Ran::from(Command::new("sh").arg("-n").arg(platform.path("autograder/source/setup.sh")).output().unwrap()).exits(0);
    fs::rename(platform.path("autograder/source/run_autograder"), platform.path("autograder/run_autograder")).unwrap();
    platform.write("autograder/submission/My Work/solution.py", code);
    let mut run = Command::new("sh");
    Ran::from(run.args(["-c", "./run_autograder"]).current_dir(platform.path("autograder")).output().unwrap()).exits(0);
    serde_json::from_str(&platform.read("autograder/results/results.json")).unwrap()
}

#[test]
fn the_gradescope_zip_runs_in_that_platforms_layout() {
    let results = on_gradescope(PARTLY, "9m");
    assert_eq!([&results["score"], &results["tests"][0]["score"], &results["tests"][1]["score"]], [40, 40, 0]);
    assert!(!results.to_string().contains("7000"));
}

#[test]
fn a_deadline_leaves_gradescope_valid_results() {
    let results = on_gradescope(PARTLY, "1ms");
    assert_eq!(results["extra_data"]["final"], false);
    assert!(results["score"].is_number() && results["output"].as_str().unwrap().contains("ran out of time"));
}

#[test]
fn students_of_a_function_problem_get_its_starter_files() {
    let course = course();
    let input = "input: [{ a: { type: int, min: 0, max: 9000 }, b: { type: int, min: 0, max: 9000 } }]";
    course.write(
        "problems/add/problem.yaml",
        format!("extends: sum\n{input}\nfunction: {{ name: add, returns: int }}\n"),
    );
    course.judge(&["export", "add", "--to", "public", "--out", "public"]).exits(0);
    assert_eq!(files_in(&course.path("public/starter")).len(), 5);
    course.write("public/mine.py", "def add(a, b):\n    return a + b\n");
    course.judge(&["-C", "public", "run", "add", "public"]).exits(0);
}
