//! Night-blue surfaces, one gold accent, and a few colours that each mean one thing.

use egui::Color32;

pub const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// Behind everything, and inside wells such as text fields and charts.
pub const BACKDROP: Color32 = rgb(0x0B1020);
pub const PANEL: Color32 = rgb(0x131A2D);
pub const CARD: Color32 = rgb(0x1B243B);
/// Buttons, and the empty part of a bar.
pub const RAISED: Color32 = rgb(0x28344F);
pub const HOVERED: Color32 = rgb(0x364568);
pub const LINE: Color32 = rgb(0x2B3654);
/// Plates that lie over the picture.
pub const GLASS: Color32 = Color32::from_rgba_premultiplied(11, 16, 31, 238);

pub const TEXT: Color32 = rgb(0xEEF2FA);
pub const TEXT_DIM: Color32 = rgb(0xA3AFC9);
pub const TEXT_FAINT: Color32 = rgb(0x7583A3);

/// What is chosen, and the one thing to press.
pub const ACCENT: Color32 = rgb(0xFFC940);
/// Text on the accent, or on any other bright fill.
pub const ON_ACCENT: Color32 = rgb(0x12172A);
pub const SELECTED: Color32 = rgb(0x33456E);

pub const GOOD: Color32 = rgb(0x4FDB9A);
pub const WARNING: Color32 = rgb(0xFF9F45);
pub const BAD: Color32 = rgb(0xFF6B74);
pub const INFO: Color32 = rgb(0x5CB8FF);
pub const SPECIAL: Color32 = rgb(0xC49BFF);
/// The original run, beside a what-if.
pub const GHOST: Color32 = rgb(0xBFE6FF);

pub const TURF: Color32 = rgb(0x58AE52);
pub const DIRT: Color32 = rgb(0xBE9062);
pub const CORNER: Color32 = rgb(0x8E9CF5);
pub const UPHILL: Color32 = WARNING;
pub const DOWNHILL: Color32 = rgb(0x4FD6DB);
/// Early, mid, late and last, warming towards the line. Index by `phase as usize`.
pub const PHASES: [Color32; 4] = [rgb(0x45B5A0), rgb(0x4C8DE0), rgb(0xA277E6), rgb(0xEC6A8C)];

/// Black or white, whichever reads on `fill`.
pub fn ink_on(fill: Color32) -> Color32 {
    if fill.intensity() > 0.55 { ON_ACCENT } else { Color32::WHITE }
}

/// `colour` thinned into the panel. It is opaque, which a software renderer fills faster.
pub fn tint(colour: Color32, strength: f32) -> Color32 {
    PANEL.lerp_to_gamma(colour, strength)
}

/// For a share of HP left, from 0 to 1.
pub fn of_hp(share: f32) -> Color32 {
    match share {
        0.3.. => GOOD,
        0.1.. => ACCENT,
        _ => BAD,
    }
}

/// For a team, by its number. It never stands without the number.
pub fn of_team(team: u8) -> Color32 {
    [GHOST, ACCENT, INFO, rgb(0xFF8FC7), GOOD, SPECIAL][usize::from(team) % 6]
}

pub fn of_rarity(rarity: furlong_engine::skill::Rarity) -> Color32 {
    use furlong_engine::skill::Rarity;
    match rarity {
        Rarity::White => rgb(0xCFE0FF),
        Rarity::Gold => ACCENT,
        Rarity::LowUnique | Rarity::UpgradedUnique | Rarity::Unique => SPECIAL,
        Rarity::Evolved => rgb(0xFF8FC7),
    }
}
