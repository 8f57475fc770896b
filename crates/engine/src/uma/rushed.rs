//! Rushing: for a few seconds she burns HP and keeps position as a more forward style.

use super::racer::{Racer, StartRoll};
use super::{UmaRace, ticks};
use crate::luck::{Luck, Purpose};
use crate::maths::log10;
use crate::units::{Fixed, Seconds, StatPoints, Tick};
use crate::{States, Style};

const ROLL_EVERY: Tick = ticks(fx!(3));
const LONGEST: Tick = ticks(fx!(12));
const CALMING_CHANCE: Fixed = fx!(0.55);
/// Counted from 0.
pub const FIRST_SECTION: u8 = 1;
pub const SECTIONS: usize = 8;

/// In percent.
pub fn chance(wit: StatPoints) -> Fixed {
    let root = fx!(6.5) / log10(wit / 10 + Fixed::ONE);
    root * root
}

#[derive(Clone)]
pub struct Rush {
    /// Where it will begin, until it has.
    section: Option<u8>,
    /// Both are `Tick::MAX` while she is calm.
    next_roll: Tick,
    ends_at: Tick,
    rolls: u32,
    pub count: u8,
}

impl Default for Rush {
    fn default() -> Self {
        Self { section: None, next_roll: Tick::MAX, ends_at: Tick::MAX, rolls: 0, count: 0 }
    }
}

impl Rush {
    pub fn next_change(&self) -> Tick {
        self.next_roll.min(self.ends_at)
    }

    /// Leaves a rush exactly this long to run, this tick included.
    pub fn set_time_left(&mut self, time: Seconds, tick: Tick) {
        if self.ends_at != Tick::MAX {
            (self.next_roll, self.ends_at) = (Tick::MAX, tick + ticks(time.max(Seconds::DELTA)) - 1);
        }
    }
}

impl Racer {
    /// The game rolls a whole percent, which in effect rounds the chance up.
    pub fn rush_chance(&self) -> Fixed {
        (chance(self.stats.wit) + self.modifiers.rushed_chance).ceil() / 100
    }

    pub fn roll_rush(&mut self, luck: &mut Luck) {
        if luck.passes(StartRoll::Rushed.of(self.stall.gate), self.rush_chance()) {
            let section = luck.pick(StartRoll::RushedSection.of(self.stall.gate), SECTIONS);
            self.rush.section = Some(FIRST_SECTION + section as u8);
        }
    }

    fn begin_rush(&mut self, luck: &mut Luck, tick: Tick) {
        self.rush =
            Rush { next_roll: tick + ROLL_EVERY, ends_at: tick + LONGEST, count: 1, ..Rush::default() };
        self.set(States::RUSHED, true);
        self.power.spill_in_rush();
        let roll = self.occasion(Purpose::RushedStyle, 0);
        self.keep_position_as(match self.style {
            Style::Late => [Style::Pace, Style::Front][luck.tier(roll, table![0.25])],
            Style::End => [Style::Late, Style::Pace, Style::Front][luck.tier(roll, table![0.1, 0.3])],
            _ => Style::Front,
        });
    }

    pub fn end_rush(&mut self) {
        self.rush = Rush { count: self.rush.count, ..Rush::default() };
        self.set(States::RUSHED, false);
        self.keep_position_as(self.style.group());
    }
}

impl UmaRace {
    pub(super) fn update_rush(&mut self, runner: usize) {
        let (racer, tick) = (&mut self.racers[runner], self.tick);
        if racer.rush.section == Some(racer.section) {
            racer.begin_rush(&mut self.luck, tick);
            self.skills.note_rush(self.traffic.field);
        } else if tick >= racer.rush.ends_at {
            racer.end_rush();
        } else if tick >= racer.rush.next_roll {
            racer.rush.rolls += 1;
            racer.rush.next_roll = tick + ROLL_EVERY;
            if self.luck.passes(racer.occasion(Purpose::Rushed, racer.rush.rolls), CALMING_CHANCE) {
                racer.end_rush();
            }
        }
    }
}
