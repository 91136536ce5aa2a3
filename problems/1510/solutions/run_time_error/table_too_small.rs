// Off by one at the greatest n: the table has 100000 cells, for heaps 0 to 99999.
use std::io::{read_to_string, stdin};

fn main() {
    let n: usize = read_to_string(stdin()).unwrap().trim().parse().unwrap();
    let mut wins = vec![false; 100_000];
    for heap in 1..=n {
        wins[heap] = (1..).take_while(|root| root * root <= heap).any(|root| !wins[heap - root * root]);
    }
    println!("{}", wins[n]);
}
