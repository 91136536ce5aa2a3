pub fn digital_root(n: u64) -> u64 {
    if n < 10 { n } else { digital_root(n % 10 + digital_root(n / 10)) }
}
