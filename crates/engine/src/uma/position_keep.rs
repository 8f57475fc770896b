//! Position keeping: over the first ten sections each style seeks its place in the field.

use super::racer::Racer;
use super::{Plan, Race, ticks};
use crate::luck::Dice;
use crate::units::{Fixed, Metres, Tick};
use crate::{KeepMode, Phase, States, Style};

const CHECK_EVERY: Tick = ticks(fx!(2));
/// A second's rest after a mode, and then the usual wait.
const AFTER_A_MODE: Tick = ticks(fx!(3));

#[derive(Clone)]
pub struct Keep {
    pub mode: KeepMode,
    /// What the mode multiplies her pace by.
    pub factor: Fixed,
    /// The style that she keeps position as, which rushing changes.
    pub style: Style,
    next_check: Tick,
    ends_at: Metres,
    /// The gap that ends the mode.
    exit_gap: Metres,
    dice: Dice,
}

impl Keep {
    pub fn new(dice: Dice) -> Self {
        let (mode, factor, style) = (KeepMode::Normal, Fixed::ONE, Style::Front);
        Self { mode, factor, style, next_check: 0, ends_at: Metres::ZERO, exit_gap: Metres::ZERO, dice }
    }

    pub fn check_now(&mut self) {
        self.next_check = 0;
    }

    pub fn next_check(&self) -> Tick {
        if self.mode == KeepMode::Normal { self.next_check } else { Tick::MAX }
    }

    /// The nearest and furthest that she wants to be behind the pacemaker. Front runners have none.
    pub fn band(&self, plan: &Plan) -> Option<[Metres; 2]> {
        let by_course = fx!(0.0008) * (plan.course.distance() - fx!(1000)) + Fixed::ONE;
        match self.style {
            Style::Front | Style::Runaway => None,
            Style::Pace => Some([fx!(3), by_course * 5]),
            Style::Late => Some([by_course * fx!(6.5), by_course * 7]),
            Style::End => Some([by_course * fx!(7.5), by_course * 8]),
        }
    }
}

impl Racer {
    pub fn end_keep_mode(&mut self, tick: Tick) {
        if self.keep.mode != KeepMode::Normal {
            self.keep.next_check = tick + AFTER_A_MODE;
        }
        self.keep.mode = KeepMode::Normal;
        self.keep.factor = Fixed::ONE;
        self.mark_stale();
    }
}

impl Race {
    pub(super) fn keep_position(&mut self, plan: &Plan, runner: usize) {
        let keep = &self.racers[runner].keep;
        if keep.mode != KeepMode::Normal {
            if self.mode_is_over(runner) {
                self.racers[runner].end_keep_mode(self.tick);
            }
        } else if self.tick >= keep.next_check {
            self.check_position(plan, runner);
        }
    }

    fn check_position(&mut self, plan: &Plan, runner: usize) {
        let distance = self.traffic[runner].distance;
        if distance >= plan.keep_until {
            self.racers[runner].keep.next_check = Tick::MAX;
            return;
        }
        // Checks are two seconds apart, so each has an occasion of its own, unless a rush brings one on.
        let occasion = self.tick / CHECK_EVERY * 2;
        let keep = &mut self.racers[runner].keep;
        keep.next_check = self.tick + CHECK_EVERY;
        let rolls = [keep.dice.roll(occasion), keep.dice.roll(occasion + 1)];
        let Some((mode, exit_gap)) = self.wanted_mode(plan, runner, rolls) else { return };

        let racer = &mut self.racers[runner];
        racer.keep.mode = mode;
        racer.keep.exit_gap = exit_gap;
        racer.keep.ends_at = distance + plan.whole_section * racer.by_style([1, 1, 1, 1, 3]);
        racer.keep.factor = match mode {
            KeepMode::Normal => Fixed::ONE,
            KeepMode::SpeedUp | KeepMode::PaceUp => fx!(1.04),
            KeepMode::Overtake => fx!(1.05),
            KeepMode::PaceDown if racer.phase == Phase::Mid => fx!(0.945),
            KeepMode::PaceDown => fx!(0.915),
            KeepMode::PaceUpEx => fx!(2),
        };
        racer.mark_stale();
    }

    /// The mode that she enters now, if any, with the gap at which she will leave it.
    fn wanted_mode(
        &self,
        plan: &Plan,
        runner: usize,
        [wit_roll, gap_roll]: [Fixed; 2],
    ) -> Option<(KeepMode, Metres)> {
        let racer = &self.racers[runner];
        let notices = |rate: Fixed| racer.is(States::RUSHED) || wit_roll < rate * racer.speeds.wit_log;
        let Some([nearest, furthest]) = racer.keep.band(plan) else {
            // Recorded races show a rushed runner speeding up, wherever she is in the field.
            let rushed = racer.is(States::RUSHED);
            if !rushed && self.later_style_is_ahead(runner) {
                return Some((KeepMode::PaceUpEx, Metres::ZERO));
            }
            let runaway = racer.style == Style::Runaway;
            let (mode, lead) = match self.traffic[runner].place {
                1 if runaway => (KeepMode::SpeedUp, fx!(17.5)),
                1 if self.fellow_front_runners(runner).next().is_none() => (KeepMode::SpeedUp, fx!(12.5)),
                1 => (KeepMode::SpeedUp, fx!(4.5)),
                _ if rushed => (KeepMode::SpeedUp, if runaway { fx!(17.5) } else { fx!(4.5) }),
                _ => (KeepMode::Overtake, if runaway { fx!(27.5) } else { fx!(10) }),
            };
            return (self.lead_in(mode, runner) < lead && notices(fx!(0.2))).then_some((mode, lead));
        };

        let gap = self.behind_pacemaker(runner);
        if self.racers[self.pacemaker.runner].style.group() > racer.keep.style
            && self.later_style_is_ahead(runner)
        {
            Some((KeepMode::PaceUpEx, Metres::ZERO))
        } else if gap > furthest {
            notices(fx!(0.15)).then(|| (KeepMode::PaceUp, gap_roll.lerp(nearest, furthest)))
        } else if gap < nearest && self.may_pace_down(runner) {
            let furthest = if racer.phase == Phase::Mid { nearest.mean(furthest) } else { furthest };
            Some((KeepMode::PaceDown, gap_roll.lerp(nearest, furthest)))
        } else {
            None
        }
    }

    #[inline(always)]
    pub(super) fn mode_is_over(&self, runner: usize) -> bool {
        let keep = &self.racers[runner].keep;
        self.traffic[runner].distance >= keep.ends_at
            || match keep.mode {
                KeepMode::Normal => false,
                KeepMode::SpeedUp | KeepMode::Overtake => self.lead_in(keep.mode, runner) > keep.exit_gap,
                KeepMode::PaceUp => self.behind_pacemaker(runner) < keep.exit_gap,
                KeepMode::PaceDown => {
                    self.behind_pacemaker(runner) > keep.exit_gap || !self.may_pace_down(runner)
                }
                KeepMode::PaceUpEx => !self.later_style_is_ahead(runner),
            }
    }

    fn behind_pacemaker(&self, runner: usize) -> Metres {
        self.traffic[self.pacemaker.runner].distance - self.traffic[runner].distance
    }

    fn may_pace_down(&self, runner: usize) -> bool {
        runner != self.pacemaker.runner && self.racers[runner].modifiers.speed_boosts == 0
    }

    /// The others who keep position at the front, furthest along first.
    fn fellow_front_runners(&self, runner: usize) -> impl Iterator<Item = usize> {
        self.traffic
            .order()
            .filter(move |&other| other != runner && self.racers[other].keep.style == Style::Front)
    }

    /// Her lead over the best of the field when speeding up, or of her own style when overtaking.
    fn lead_in(&self, mode: KeepMode, runner: usize) -> Metres {
        let rival = match mode {
            KeepMode::SpeedUp => self.traffic.order().find(|&other| other != runner),
            _ => self.fellow_front_runners(runner).next(),
        };
        rival.map_or(Metres::MAX, |rival| self.traffic[runner].distance - self.traffic[rival].distance)
    }

    fn later_style_is_ahead(&self, runner: usize) -> bool {
        let style = self.racers[runner].keep.style;
        self.traffic
            .order()
            .take_while(|&other| other != runner)
            .any(|other| self.racers[other].keep.style > style)
    }
}
