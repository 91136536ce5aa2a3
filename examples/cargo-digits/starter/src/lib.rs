pub fn digital_root(n: u64) -> u64 {
    todo!("the digital root of {n}")
}
