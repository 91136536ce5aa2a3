pub fn encode(text: &str) -> Vec<(char, usize)> {
    todo!()
}

pub fn decode(runs: &[(char, usize)]) -> String {
    todo!()
}
