//! What kind of thing a skill does, and the sign that says so.

use egui::{Align2, Color32, Painter, Pos2, Rect, Vec2};
use furlong_engine::Era;
use furlong_engine::skill::{Ability, Effect, Skill, Target};
use furlong_formats::Listing;

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{font, icon};

#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
pub enum Kind {
    Speed,
    Acceleration,
    Recovery,
    Stats,
    Debuffs,
    Other,
}

impl Kind {
    fn of(effect: &Effect) -> Self {
        use Ability::*;
        match effect.ability {
            _ if !matches!(effect.target, Target::Herself | Target::Teammates | Target::RandomTeammate) => {
                Self::Debuffs
            }
            _ if effect.value < 0 => Self::Other,
            TargetSpeed | CurrentSpeed | CurrentSpeedWithDecay => Self::Speed,
            Acceleration => Self::Acceleration,
            Recovery => Self::Recovery,
            Speed | Stamina | Power | Guts | Wit | AllStats => Self::Stats,
            _ => Self::Other,
        }
    }

    /// The kind of each of its effects, the main one first.
    pub fn all_of(skill: &Skill) -> impl Iterator<Item = Self> {
        skill.alternatives.iter().flat_map(|form| &form.effects).map(Self::of)
    }

    fn sign(self) -> (&'static str, Color32) {
        match self {
            Self::Speed => (icon::SKIP_ON, WARNING),
            Self::Acceleration => (icon::BOLT, ACCENT),
            Self::Recovery => ("♥", INFO),
            Self::Stats => ("▲", GOOD),
            Self::Debuffs => ("▼", BAD),
            Self::Other => ("◆", TEXT_DIM),
        }
    }
}

/// The sign of a skill's kind, on a tile whose rim is the colour of its rarity.
pub fn skill_sign(painter: &Painter, centre: Pos2, listing: &Listing, era: Era) {
    let kind =
        listing.skill(era).ok().and_then(|skill| Kind::all_of(skill).find(|&kind| kind != Kind::Other));
    let (sign, colour) = kind.unwrap_or(Kind::Other).sign();
    let tile = Rect::from_center_size(centre, Vec2::splat(18.0));
    painter.rect(
        tile,
        5.0,
        tint(colour, 0.22),
        (1.0, tint(of_rarity(listing.rarity), 0.7)),
        egui::StrokeKind::Inside,
    );
    painter.text(centre, Align2::CENTER_CENTER, sign, font::text(10.0), colour);
}
