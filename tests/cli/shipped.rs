//! The problems in this repository: their references, their known solutions and their committed tests.

use std::fs;

use crate::generating::{contents, hidden_folder, tests_in, with_secret};
use crate::support::{Course, shipped};

fn course(problem: &str) -> Course {
    let course = Course::new();
    course.copy(&format!("problems/{problem}"), &format!("problems/{problem}"));
    course
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// Plays out every game, and gives the stones of the player to move and of the other.
fn best_play(piles: &[i64]) -> (i64, i64) {
    let taking = |pile: i64, rest| {
        let (theirs, mine) = best_play(rest);
        (mine + pile, theirs)
    };
    match piles {
        [] => (0, 0),
        _ => taking(piles[0], &piles[1..]).max(taking(piles[piles.len() - 1], &piles[..piles.len() - 1])),
    }
}

#[test]
fn the_877_reference_agrees_with_playing_every_game() {
    let tests = tests_in(&hidden_folder(&course("877"), "877", "a"));
    let small: Vec<_> = tests.iter().filter(|(input, _)| numbers(input)[0] <= 14).collect();
    assert!(small.len() >= 32);
    for (input, answer) in small {
        let piles = &numbers(input)[1..];
        let lead =
            |from: usize, to: usize| Some(best_play(&piles[from..=to])).map(|(mine, theirs)| mine - theirs).unwrap();
        let mut expected = vec![i64::from(lead(0, piles.len() - 1) > 0)];
        expected.extend((0..piles.len()).flat_map(|from| (from..piles.len()).map(move |to| lead(from, to))));
        assert_eq!(numbers(answer), expected, "{input}");
    }
}

#[test]
fn the_1510_reference_agrees_with_trying_every_move_and_both_answers_reach_the_top() {
    let mut wins = vec![false];
    for heap in 1..=100_000usize {
        wins.push((1..=heap.isqrt()).any(|root| !wins[heap - root * root]));
    }
    assert_eq!(wins[1..].iter().filter(|wins| !**wins).count(), 2780);
    let tests = tests_in(&hidden_folder(&course("1510"), "1510", "a"));
    let heaps: Vec<_> = tests.iter().map(|(input, _)| numbers(input)[0] as usize).collect();
    for (heap, (_, answer)) in heaps.iter().zip(&tests) {
        assert_eq!(answer.trim(), wins[*heap].to_string(), "n = {heap}");
    }
    let losing: Vec<_> = heaps.iter().copied().filter(|heap| !wins[*heap]).collect();
    assert!(losing.len() * 3 >= 68, "a third of the tests that are not extra");
    assert_eq!(losing.into_iter().max(), wins.iter().rposition(|wins| !wins));
}

#[test]
fn known_solutions_get_their_verdicts_under_ten_secrets_and_the_public_tests_are_current() {
    for problem in ["877", "1510"] {
        let course = course(problem);
        for secret in 0..10 {
            with_secret(&course, &secret.to_string(), &["verify", "--mutants", "0"]).exits(0);
            // These do not depend on the secret, and take long.
            for slow in ["accepted", "time_limit_exceeded"].into_iter().filter(|_| secret == 0) {
                fs::remove_dir_all(course.path(&format!("problems/{problem}/solutions/{slow}"))).unwrap();
            }
        }
        let public = format!("testdata/{problem}/public");
        assert!(contents(&course.path(&public)) == contents(&shipped(&public)), "run `judge gen` and commit {public}");
    }
}

#[test]
fn the_surviving_mutants_are_equivalent() {
    let equivalent = [
        // The extra round has no stretch to work on; and with an odd total the lead is never 0.
        ("877", &["for k in 1..=n {", "println!(\"{}\", u8::from(lead[0][n - 1] >= 0));"][..]),
        // A spare cell; heap n marks nothing; a heap marks itself after it was read; squares ignore the sign.
        ("1510", &["let mut wins = vec![false; n + 2];", "for heap in 0..=n {", "let mut root = 0;", "root -= 1;"]),
    ];
    for (problem, expected) in equivalent {
        let course = course(problem);
        fs::remove_dir_all(course.path(&format!("problems/{problem}/solutions"))).unwrap();
        let found = course.judge(&["verify", "--json"]).exits(0).json();
        let survivors = found["problems"][0]["strength"]["survivors"].as_array().unwrap();
        assert_eq!(survivors.iter().map(|survivor| &survivor["after"]).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn wrong_ideas_shrink_to_their_first_counterexample() {
    let smallest = |problem, solution| {
        let path = format!("problems/{problem}/solutions/wrong_answer/{solution}");
        numbers(course(problem).judge(&["stress", problem, &path, "--json"]).exits(1).json()["input"].as_str().unwrap())
    };
    assert_eq!(smallest("1510", "fives_shortcut.c"), [34]);
    assert_eq!(smallest("877", "greedy.c")[0], 4);
}

#[test]
fn every_example_rejects_its_wrong_solutions() {
    let course = Course::new();
    course.copy("examples", "problems");
    let found = with_secret(&course, "a", &["verify", "--mutants", "0", "--json"]).exits(0).json();
    let problems = found["problems"].as_array().unwrap();
    assert!(problems.len() >= 8 && problems.iter().all(|problem| problem["solutions"].as_array().unwrap().len() >= 3));
}
