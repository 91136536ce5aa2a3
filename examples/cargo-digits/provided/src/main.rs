fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!("{}", digits::digital_root(line.trim().parse().unwrap()));
}
