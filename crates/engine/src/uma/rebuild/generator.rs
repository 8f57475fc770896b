//! The game's own generator, Knuth's subtractive one. It serves only to read recordings.

use crate::units::Fixed;

const MODULUS: i32 = i32::MAX;
const TABLE: usize = 55;

fn wrapped(difference: i32) -> i32 {
    if difference < 0 { difference.wrapping_add(MODULUS) } else { difference }
}

/// The numbers that a seed gives, each below [`MODULUS`].
fn numbers(seed: i32) -> impl Iterator<Item = i32> {
    // Counted from 1.
    let mut table = [0; TABLE + 1];
    let (mut earlier, mut later) = (161_803_398_i32.wrapping_sub(seed.saturating_abs()), 1);
    table[TABLE] = earlier;
    for index in 1..TABLE {
        table[21 * index % TABLE] = later;
        (earlier, later) = (later, wrapped(earlier.wrapping_sub(later)));
    }
    for index in (0..4).flat_map(|_| 1..=TABLE) {
        table[index] = wrapped(table[index].wrapping_sub(table[1 + (index + 30) % TABLE]));
    }
    (0..).map(move |draw| {
        let (first, second) = (draw % TABLE + 1, (draw + 21) % TABLE + 1);
        table[first] = wrapped(table[first].wrapping_sub(table[second]).min(MODULUS - 1));
        table[first]
    })
}

/// The race's one stream of rolls, from 0 up to 1.
pub fn rolls(seed: i32) -> impl Iterator<Item = Fixed> {
    numbers(seed).map(|number| Fixed::from_bits((i64::from(number.max(0)) << 32) / i64::from(MODULUS)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn gives_the_published_numbers() {
        let first = |seed| super::numbers(seed).take(3).collect::<Vec<_>>();
        assert_eq!(first(0), [1_559_595_546, 1_755_192_844, 1_649_316_166]);
        assert_eq!(first(1), [534_011_718, 237_820_880, 1_002_897_798]);
        assert_eq!(first(446_682_904), [410_937_243, 21_729_869, 463_155_440]);
    }
}
