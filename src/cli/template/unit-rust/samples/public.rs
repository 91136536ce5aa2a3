use lab::largest;

#[test]
fn three_numbers() {
    assert_eq!(largest(&[3, 9, 4]), 9);
}
