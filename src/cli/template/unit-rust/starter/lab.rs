pub fn largest(numbers: &[i32]) -> i32 {
    todo!()
}
