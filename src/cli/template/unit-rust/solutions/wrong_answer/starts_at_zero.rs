pub fn largest(numbers: &[i32]) -> i32 {
    numbers.iter().copied().fold(0, i32::max)
}
