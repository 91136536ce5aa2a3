use lab::largest;

#[test]
fn negative_numbers() {
    assert_eq!(largest(&[-5, -2]), -2);
}
