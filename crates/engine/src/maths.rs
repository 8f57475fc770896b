//! The roots, logarithms and powers that the rules need, in whole-number arithmetic.

use crate::units::{Fixed, Reading};

pub fn sqrt(value: Fixed) -> Fixed {
    Fixed::from_bits(((value.to_bits().max(0) as u128) << 32).isqrt() as i64)
}

/// For `value > 0`. Each squaring of the mantissa yields one more bit of the logarithm.
fn log2(value: Fixed) -> Fixed {
    let whole = value.int_log2();
    let mut mantissa = (value.to_bits() as u64) << value.leading_zeros() >> 32;
    let mut bits = i64::from(whole) << 32;
    for bit in (4..32).rev() {
        mantissa = (mantissa * mantissa) >> 31;
        let carry = mantissa >> 32;
        mantissa >>= carry;
        bits |= (carry as i64) << bit;
    }
    Fixed::from_bits(bits)
}

/// For results below 2^31. The series for the fraction is exact to 2^-30 after 11 terms.
fn exp2(exponent: Fixed) -> Fixed {
    let natural = exponent.frac() * Fixed::LN_2;
    let fraction = (1..=11).rev().fold(Fixed::ONE, |tail, term| Fixed::ONE + natural * tail / term);
    match exponent.floor().to_num::<i32>() {
        whole @ 0.. => fraction << whole,
        whole => fraction >> -whole,
    }
}

/// For `value > 0`.
pub fn log10(value: Fixed) -> Fixed {
    log2(value) * Fixed::LOG10_2
}

/// For `base > 0`.
pub fn pow(base: Fixed, exponent: Fixed) -> Fixed {
    exp2(log2(base) * exponent)
}

/// A product in one machine multiplication, for factors that are not negative.
pub fn product(a: Fixed, b: Fixed) -> Fixed {
    debug_assert!(!a.is_negative() && !b.is_negative());
    Fixed::from_bits(((u128::from(a.to_bits() as u64) * u128::from(b.to_bits() as u64)) >> 32) as i64)
}

/// A quotient to 24 bits in one machine division, for `0 <= dividend < 256` and `divisor >= 2^-24`.
pub fn quotient(dividend: Fixed, divisor: Fixed) -> Fixed {
    debug_assert!((Fixed::ZERO..fx!(256)).contains(&dividend));
    Fixed::from_bits((((dividend.to_bits() as u64) << 24) / (divisor.to_bits() as u64 >> 8)) as i64)
}

pub fn reading(value: Fixed) -> Reading {
    value.saturating_to_num()
}

/// The factor of the tier that `value` falls in. Each limit is where the next factor takes over.
pub fn tier(value: Fixed, limits: &[Fixed], factors: &[Fixed]) -> Fixed {
    factors[limits.iter().take_while(|&&limit| value >= limit).count()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agree_with_known_values() {
        let cases = [
            (sqrt(fx!(2)), fx!(1.41421356237)),
            (sqrt(fx!(1000000)), fx!(1000)),
            (log10(fx!(0.1)), fx!(-1)),
            (log10(fx!(120)), fx!(2.07918124605)),
            (pow(fx!(1024), fx!(0.6)), fx!(64)),
            (pow(fx!(0.03125), fx!(0.2)), fx!(0.5)),
            (pow(fx!(10), fx!(0.708)), fx!(5.10504999975)),
            (quotient(fx!(1.5), fx!(1.2)), fx!(1.25)),
        ];
        for (found, expected) in cases {
            assert!(found.dist(expected) < fx!(0.000001), "{found} is not {expected}");
        }
    }
}
