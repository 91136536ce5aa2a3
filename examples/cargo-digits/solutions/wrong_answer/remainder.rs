pub fn digital_root(n: u64) -> u64 {
    n % 9
}
