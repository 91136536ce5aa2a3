use std::io::{read_to_string, stdin};

fn main() {
    let n: usize = read_to_string(stdin()).unwrap().trim().parse().unwrap();

    // A heap wins if some square leads to one that loses. Few lose, so each of those marks the heaps above it.
    let mut wins = vec![false; n + 1];
    for heap in 0..n {
        if !wins[heap] {
            let mut root = 1;
            while heap + root * root <= n {
                wins[heap + root * root] = true;
                root += 1;
            }
        }
    }
    println!("{}", wins[n]);
}
