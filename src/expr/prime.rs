//! Whether a number is prime.

/// With these, the Miller-Rabin test is exact for every 64-bit number.
const WITNESSES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

pub fn is_prime(number: u64) -> bool {
    let n = u128::from(number);
    if let Some(factor) = WITNESSES.into_iter().find(|factor| n % factor == 0) {
        return n == factor;
    }
    if n < 41 * 41 {
        return n > 1;
    }
    let twos = (n - 1).trailing_zeros();
    let passes = |witness: u128| {
        let first = power(witness, (n - 1) >> twos, n);
        let mut squares = std::iter::successors(Some(first), |x| Some(x * x % n)).take(twos as usize);
        first == 1 || squares.any(|x| x == n - 1)
    };
    WITNESSES.into_iter().all(passes)
}

fn power(base: u128, exponent: u128, modulus: u128) -> u128 {
    let step = |so_far: u128, bit: u32| so_far * so_far % modulus * base.pow((exponent >> bit & 1) as u32) % modulus;
    (0..=exponent.ilog2()).rev().fold(1, step)
}
