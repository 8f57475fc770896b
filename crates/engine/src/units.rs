//! The fixed-point numbers of the rules, named by what they measure.
//!
//! Code that draws or prints them converts with `value.to_num::<f32>()`.

/// A plain number or factor, with 32 bits on each side of the point.
pub type Fixed = fixed::types::I32F32;
/// A length.
pub type Metres = Fixed;
/// A time.
pub type Seconds = Fixed;
/// A speed.
pub type MetresPerSecond = Fixed;
/// An acceleration.
pub type MetresPerSecondSquared = Fixed;
/// Distance from the inner rail, in course widths of [`COURSE_WIDTH`].
pub type Widths = Fixed;
/// Stamina, as it is spent in a race.
pub type Hp = Fixed;
/// The amount of a stat.
pub type StatPoints = Fixed;

/// A recorded value: half the size of [`Fixed`], and exact to 1/65536 of its unit.
pub type Reading = fixed::types::I16F16;

/// A count of ticks since the gates opened.
pub type Tick = u32;
/// How course files state distances.
pub type Centimetres = i32;
/// How skill and course tables state fractions: 10,000 is one whole unit.
pub type TenThousandths = i32;

/// A decimal constant, parsed exactly at compile time.
macro_rules! fx {
    ($decimal:literal) => {
        const { $crate::units::Fixed::lit(stringify!($decimal)) }
    };
}

/// A table of decimal constants.
macro_rules! table {
    ($($decimal:literal),*) => { const { [$($crate::units::Fixed::lit(stringify!($decimal))),*] } };
}

/// The unit of [`Widths`].
pub const COURSE_WIDTH: Metres = fx!(11.25);

/// From a locked race's whole number.
pub const fn from_centimetres(length: Centimetres) -> Metres {
    Fixed::from_bits(((length as i64) << 32) / 100)
}

/// From a locked race's whole number.
pub const fn from_ten_thousandths(value: TenThousandths) -> Fixed {
    Fixed::from_bits(((value as i64) << 32) / 10_000)
}
