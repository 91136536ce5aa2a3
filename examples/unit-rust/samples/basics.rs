use runs::{decode, encode};

#[test]
fn encodes() {
    assert_eq!(encode("aab"), [('a', 2), ('b', 1)]);
}

#[test]
fn decodes() {
    assert_eq!(decode(&[('x', 3)]), "xxx");
}
