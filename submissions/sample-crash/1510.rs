// The table is one cell short.
fn main() {
    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let mut wins = vec![false; n];
    for stones in 1..=n {
        wins[stones] = (1..).map(|root| root * root).take_while(|&square| square <= stones).any(|square| !wins[stones - square]);
    }
    println!("{}", wins[n]);
}
