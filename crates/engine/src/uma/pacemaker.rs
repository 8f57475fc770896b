//! The runner from whom the others measure their position.

use super::Race;
use crate::Style;
use crate::units::Metres;

const LAST_PICK_SECTION: u8 = 9;
/// With no front runner, only those this near the lead can set the pace.
const RANGE: Metres = fx!(10);
/// After another style has led at this many picks, the race leader takes over.
const PATIENCE: u8 = 2;

#[derive(Clone, Default)]
pub struct Pacemaker {
    pub runner: usize,
    picked_in_section: u8,
    picks_led_by_others: u8,
}

impl Race {
    /// She is picked again as she enters each of the first ten sections.
    pub(super) fn update_pacemaker(&mut self) {
        let section = self.racers[self.pacemaker.runner].section;
        if section > self.pacemaker.picked_in_section && section <= LAST_PICK_SECTION {
            self.pacemaker.picked_in_section = section;
            self.pick_pacemaker();
        }
    }

    pub(super) fn pick_pacemaker(&mut self) {
        let style = |runner: usize| self.racers[runner].style.group();
        let leader = self.traffic.leader();
        let eligible =
            |&runner: &usize| style(runner) == Style::Front || self.traffic.behind_leader(runner) <= RANGE;
        // Of equal styles this takes the first, who is the furthest along.
        let forward =
            self.traffic.order().filter(eligible).min_by_key(|&runner| style(runner)).unwrap_or(leader);

        let pacemaker = &mut self.pacemaker;
        let led_by_others = forward != leader && self.tick > 0;
        pacemaker.picks_led_by_others = if led_by_others { pacemaker.picks_led_by_others + 1 } else { 0 };
        pacemaker.runner = if pacemaker.picks_led_by_others >= PATIENCE { leader } else { forward };
    }
}
