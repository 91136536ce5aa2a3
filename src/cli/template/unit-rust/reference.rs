pub fn largest(numbers: &[i32]) -> i32 {
    numbers.iter().copied().fold(i32::MIN, i32::max)
}
