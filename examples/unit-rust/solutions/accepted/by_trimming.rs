pub fn encode(mut text: &str) -> Vec<(char, usize)> {
    let mut runs = Vec::new();
    while let Some(letter) = text.chars().next() {
        let rest = text.trim_start_matches(letter);
        runs.push((letter, (text.len() - rest.len()) / letter.len_utf8()));
        text = rest;
    }
    runs
}

pub fn decode(runs: &[(char, usize)]) -> String {
    runs.iter().map(|(letter, count)| letter.to_string().repeat(*count)).collect()
}
