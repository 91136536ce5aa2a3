fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let n: usize = line.trim().parse().unwrap();
    let mut wins = vec![false; n + SPARE];
    for from in 0..n {
        if !wins[from] {
            (1..).map(|root| from + root * root).take_while(|&to| to <= n).for_each(|to| wins[to] = true);
        }
    }
    println!("{}", wins[n]);
}
