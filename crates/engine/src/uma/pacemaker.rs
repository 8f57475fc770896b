//! The runner from whom the others measure their position.

use super::{UmaPlan, UmaRace};
use crate::units::Metres;
use crate::{Era, Style};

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

impl UmaRace {
    pub(super) fn pick_first_pacemaker(&mut self) {
        self.pacemaker.runner = self.best_of_forward_style(Metres::MAX);
    }

    #[inline(always)]
    pub(super) fn update_pacemaker(&mut self, plan: &UmaPlan) {
        let places_changed = !self.traffic.changed_places.is_empty();
        if plan.field.era == Era::EarlyGlobal {
            if places_changed {
                self.pick_first_pacemaker();
            }
            return;
        }
        // The forward style takes the role back as soon as its best runner passes whoever took over.
        if self.pacemaker.picks_led_by_others >= PATIENCE && places_changed {
            let forward = self.best_of_forward_style(RANGE);
            if self.traffic[forward].place < self.traffic[self.pacemaker.runner].place {
                (self.pacemaker.runner, self.pacemaker.picks_led_by_others) = (forward, 0);
            }
        }
        // She is picked again as she enters each of the first ten sections.
        let section = self.racers[self.pacemaker.runner].section;
        if section > self.pacemaker.picked_in_section && section <= LAST_PICK_SECTION {
            let (forward, leader) = (self.best_of_forward_style(RANGE), self.traffic.leader());
            let pacemaker = &mut self.pacemaker;
            pacemaker.picked_in_section = section;
            pacemaker.picks_led_by_others += u8::from(forward != leader);
            pacemaker.runner = if pacemaker.picks_led_by_others >= PATIENCE { leader } else { forward };
        }
    }

    /// Front runners count wherever they are, and others within `range` of the lead.
    fn best_of_forward_style(&self, range: Metres) -> usize {
        let style = |runner: usize| self.racers[runner].style.group();
        let eligible =
            |&runner: &usize| style(runner) == Style::Front || self.traffic.behind_leader(runner) <= range;
        // Of equal styles this takes the first, who is the furthest along.
        self.traffic.order().filter(eligible).min_by_key(|&runner| style(runner)).unwrap_or_default()
    }
}
