use runs::{decode, encode};

#[test]
fn nothing() {
    assert_eq!(encode(""), []);
}

#[test]
fn a_letter_comes_back() {
    assert_eq!(encode("aba").len(), 3);
}

#[test]
fn beyond_ascii() {
    assert_eq!(decode(&encode("ééa")), "ééa");
}
