//! The look of a runner of whom nothing is known but her name or her character's id.

use furlong_engine::Digest;
use strum::VariantArray;

use super::*;
use crate::forgiving::words::folded;

/// Main colours, each with a trim that suits it.
const KITS: [[u32; 2]; 24] = [
    [0xFF5A5F, 0xFFFFFF],
    [0x3FA9FF, 0xFFFFFF],
    [0xFFD23F, 0x23284A],
    [0xB583FF, 0xFFE9A8],
    [0x2FE0B5, 0x16424A],
    [0xFF8FCB, 0xFFFFFF],
    [0xFF9636, 0x27305C],
    [0xF2F4FA, 0x2F5FD9],
    [0xA8E34B, 0x26402B],
    [0x7481FF, 0xFFD23F],
    [0x6FE6FF, 0x1F3A78],
    [0xE84FD0, 0x2A2438],
    [0xD9B382, 0x7A2434],
    [0x3DBF62, 0xFFFFFF],
    [0xFFB7A1, 0x5A2D6E],
    [0x9FB2CC, 0xE0353B],
    [0xE0457B, 0xFFD23F],
    [0xF3F0A0, 0x1E9650],
    [0x2B3F9E, 0xF6C544],
    [0xB3243C, 0xF7EBD0],
    [0x34303F, 0xFF6F91],
    [0x6B3FB5, 0xFFFFFF],
    [0x128A8F, 0xFFE9A8],
    [0xFFFFFF, 0xE0353B],
];
const HAIRS: [u32; 18] = [
    0x5A3426, 0xE9EDF5, 0x2A2438, 0xD9C4F2, 0xD9772E, 0xFFB3CF, 0x8A4B2A, 0x27376E, 0xF5D478, 0xB8402F,
    0x3B2A25, 0xF7EBD0, 0x1F2029, 0xA9683A, 0x6B3F94, 0x8FD3E8, 0xA7ADBA, 0x2F7D6B,
];
const EYES: [u32; 6] = [0x3F8CF0, 0x9B5DE5, 0xE8475F, 0x22B58A, 0xF0A020, 0x2BB8D8];
/// Lightest first, as the game data numbers them.
pub(super) const SKINS: [u32; 4] = [0xFFEADF, 0xFFE3D0, 0xF8D2B4, 0xDDA97F];

/// A character's hair follows the coat of the racehorse that she is named after, which the game data
/// does not state. These are the coats of characters 1001 and on, model-labelled: bay, dark bay,
/// black (k), chestnut, flaxen and grey.
const COATS_FROM_1001: &str = "dcbbkggbcccdgdcdbbcggbgckcbdcdbcbbdddgbfbbcbbcdbbbdbcbccdbbbbccbdbbb";

impl Appearance {
    /// The look that a name gives, whatever its letter case and spaces.
    pub fn named(name: &str) -> Self {
        let bytes = Digest::of_bytes(folded(name).collect::<String>().as_bytes()).0;
        fn pick<T: Copy>(byte: u8, choices: &[T]) -> T {
            choices[usize::from(byte) % choices.len()]
        }
        let [main, trim] = pick(bytes[0], &KITS).map(Rgb::hex);
        Self {
            main,
            trim,
            hair: Rgb::hex(pick(bytes[1], &HAIRS)),
            hair_style: pick(bytes[2], HairStyle::VARIANTS),
            ears: pick(bytes[3], Ears::VARIANTS),
            eyes: Rgb::hex(pick(bytes[4], &EYES)),
            skin: Rgb::hex(SKINS[pick(bytes[5], &[0, 0, 1, 1, 1, 2, 2, 3])]),
            outfit: pick(bytes[6], Outfit::VARIANTS),
            accessory: pick(bytes[7], Accessory::VARIANTS),
            height: HeightCm(150 + u16::from(bytes[8] % 19)),
            coat: pick(bytes[9], Coat::VARIANTS),
            markings: pick(bytes[10], Markings::VARIANTS),
            silks: pick(bytes[11], Silks::VARIANTS),
        }
    }

    /// The same on every server, whatever she is called there.
    pub(super) fn of_character(id: u32) -> Self {
        let drawn = Self::named(&format!("character {id}"));
        let coat = id.checked_sub(1001).and_then(|index| COATS_FROM_1001.as_bytes().get(index as usize));
        let (coat, hair) = match coat {
            Some(b'b') => (Coat::Bay, 0x80492F),
            Some(b'd') => (Coat::DarkBay, 0x48302C),
            Some(b'k') => (Coat::Black, 0x24222E),
            Some(b'c') => (Coat::Chestnut, 0xD9803A),
            Some(b'f') => (Coat::Flaxen, 0xF5D478),
            Some(b'g') => (Coat::Grey, 0xE2E3F0),
            _ => return drawn,
        };
        Self { coat, hair: Rgb::hex(hair), ..drawn }
    }

    pub(super) fn unchosen(entry: &Entry) -> Self {
        entry.character.map_or_else(|| Self::named(&entry.name), Self::of_character)
    }
}
