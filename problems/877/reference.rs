use std::io::{read_to_string, stdin};

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let piles: Vec<i32> = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let n = piles.len();

    // lead[i][k] is the lead on piles i to i + k: the mover takes an end, and the other leads on the rest.
    let mut lead: Vec<Vec<i32>> = piles.iter().map(|pile| vec![*pile]).collect();
    for k in 1..n {
        for i in 0..n - k {
            let take_left = piles[i] - lead[i + 1][k - 1];
            let take_right = piles[i + k] - lead[i][k - 1];
            lead[i].push(take_left.max(take_right));
        }
    }

    println!("{}", u8::from(lead[0][n - 1] > 0));
    for row in lead {
        println!("{}", row.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
    }
}
