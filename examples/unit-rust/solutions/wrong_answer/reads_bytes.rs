pub fn encode(text: &str) -> Vec<(char, usize)> {
    let mut runs: Vec<(char, usize)> = Vec::new();
    for letter in text.bytes().map(char::from) {
        match runs.last_mut() {
            Some((last, count)) if *last == letter => *count += 1,
            _ => runs.push((letter, 1)),
        }
    }
    runs
}

pub fn decode(runs: &[(char, usize)]) -> String {
    runs.iter().map(|(letter, count)| letter.to_string().repeat(*count)).collect()
}
