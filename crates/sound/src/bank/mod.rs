//! Every sound, synthesised once for a sample rate.

mod ambience;
mod effects;
mod instruments;
mod music;

use furlong_engine::Rules;
pub use music::{BAR_S, Section};

use crate::dsp::{Sample, Take};

/// How many takes there are of each footfall, so that no two in a row are alike.
pub const FOOTFALL_TAKES: usize = 7;

/// What a foot lands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Turf,
    WetTurf,
    Dirt,
    Mud,
}

/// How much of a skill a cue announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chime {
    Common,
    Gold,
    Unique,
}

/// A sound that goes on for as long as it is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bed {
    Wind,
    Rain,
    Murmur,
    Cheer,
    Applause,
}

impl Bed {
    pub const ALL: [Self; 5] = [Self::Wind, Self::Rain, Self::Murmur, Self::Cheer, Self::Applause];
}

/// The name of a sound in the bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    Footfall { rules: Rules, footing: Footing, take: usize },
    Gate,
    Chime(Chime),
    CallToPost,
    Victory,
    Bar(Section, usize),
    Bed(Bed),
}

/// All the sounds of a race. Making it takes a moment, so share one.
pub struct Bank {
    rate_hz: u32,
    footfalls: [[[Take; FOOTFALL_TAKES]; 4]; 2],
    gate: Take,
    chimes: [Take; 3],
    call_to_post: Take,
    victory: Take,
    bars: [Vec<Take>; 3],
    beds: [Take; 5],
}

impl Bank {
    /// Synthesises them at this many samples a second.
    pub fn new(rate_hz: u32) -> Self {
        let rate = rate_hz as f32;
        let footings = [Footing::Turf, Footing::WetTurf, Footing::Dirt, Footing::Mud];
        let footfalls = |rules| {
            footings.map(|footing| std::array::from_fn(|take| effects::footfall(rules, footing, take, rate)))
        };
        Self {
            rate_hz,
            footfalls: [Rules::Uma, Rules::Classic].map(footfalls),
            gate: effects::gate(rate),
            chimes: [Chime::Common, Chime::Gold, Chime::Unique].map(|chime| effects::chime(chime, rate)),
            call_to_post: music::call_to_post(rate),
            victory: music::victory(rate),
            bars: Section::ALL.map(|section| section.bars(rate)),
            beds: Bed::ALL.map(|bed| ambience::bed(bed, rate)),
        }
    }

    /// Samples a second.
    pub fn rate_hz(&self) -> u32 {
        self.rate_hz
    }

    pub(crate) fn samples(&self, sound: Sound) -> &[Sample] {
        let take = match sound {
            Sound::Footfall { rules, footing, take } => {
                &self.footfalls[usize::from(rules == Rules::Classic)][footing as usize][take]
            }
            Sound::Gate => &self.gate,
            Sound::Chime(chime) => &self.chimes[chime as usize],
            Sound::CallToPost => &self.call_to_post,
            Sound::Victory => &self.victory,
            Sound::Bar(section, bar) => {
                let bars = &self.bars[section as usize];
                &bars[bar % bars.len()]
            }
            Sound::Bed(bed) => &self.beds[bed as usize],
        };
        &take.samples
    }
}
