use std::fmt::Write;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let piles: Vec<i32> = text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let n = piles.len();
    // lead[start][extra] is for the piles from start to start + extra.
    let mut lead: Vec<Vec<i32>> = piles.iter().map(|&pile| vec![pile]).collect();
    for extra in 1..n {
        for start in 0..n - extra {
            let best = (piles[start] - lead[start + 1][extra - 1]).max(piles[start + extra] - lead[start][extra - 1]);
            lead[start].push(best);
        }
    }
    let mut out = format!("{}\n", i32::from(lead[0][n - 1] > 0));
    for row in &lead {
        row.iter().for_each(|cell| write!(out, "{cell} ").unwrap());
        out.push('\n');
    }
    print!("{out}");
}
