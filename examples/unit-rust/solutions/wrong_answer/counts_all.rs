pub fn encode(text: &str) -> Vec<(char, usize)> {
    let mut runs: Vec<(char, usize)> = Vec::new();
    for letter in text.chars() {
        match runs.iter_mut().find(|run| run.0 == letter) {
            Some((last, count)) if *last == letter => *count += 1,
            _ => runs.push((letter, 1)),
        }
    }
    runs
}

pub fn decode(runs: &[(char, usize)]) -> String {
    runs.iter().map(|(letter, count)| letter.to_string().repeat(*count)).collect()
}
