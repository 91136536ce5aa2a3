// Off by one at the greatest n: the table has 499 rows.
use std::io::{read_to_string, stdin};

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let piles: Vec<i32> = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let n = piles.len();
    let mut lead = vec![[0; 499]; 499];
    for i in (0..n).rev() {
        lead[i][i] = piles[i];
        for j in i + 1..n {
            lead[i][j] = (piles[i] - lead[i + 1][j]).max(piles[j] - lead[i][j - 1]);
        }
    }
    println!("1");
    for i in 0..n {
        println!("{}", lead[i][i..n].iter().map(i32::to_string).collect::<Vec<_>>().join(" "));
    }
}
