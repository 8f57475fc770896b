//! Running commentary, made from a timeline's events. No line depends on anything later than its
//! own time, so a race in progress gives the first lines of the whole race and hints at no more.

use furlong_engine::skill::Rarity;
use furlong_engine::units::Tick;
use furlong_engine::{Event, EventKind, Phase, Rules, States, Timeline};

use crate::margins::{Margin, clock, finishers, is_photo_finish};
use crate::timing::leader_time_at_distance;
use crate::words::ordinal;

/// An aside waits this long after the line before it, or goes unsaid.
const BREATH_S: f64 = 3.0;
/// A lead is called once it has been held this long.
const LEAD_HELD_S: f64 = 0.8;
/// The order means little until the field has sorted itself out.
const SETTLING_S: f64 = 6.0;
/// How long the judge studies a photograph.
pub const PHOTO_VERDICT_S: f64 = 2.5;

/// One thing that the commentator says.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Raw seconds.
    pub time: f64,
    /// The sentence.
    pub text: String,
    /// Whom it is about, in gate order.
    pub runner: Option<usize>,
    /// False for an aside.
    pub headline: bool,
}

/// Everything said so far, in order.
pub fn commentary(timeline: &Timeline) -> Vec<Line> {
    let mut booth = Booth { timeline, tick_s: timeline.tick_length.to_num(), lines: Vec::new() };
    booth.headline(0.0, None, format!("And they're off, over {} metres!", timeline.course.distance_m));
    booth.call_landmarks();
    booth.call_leads();
    booth.call_incidents();
    booth.call_skills();
    let won_at = finishers(timeline).first().map_or(f64::INFINITY, |winner| winner.time);
    booth.lines.retain(|line| line.time < won_at);
    booth.call_finish();

    let now = if timeline.outcome.is_some() { f64::INFINITY } else { booth.time_of(timeline.last_tick()) };
    let mut lines = booth.lines;
    lines.retain(|line| line.time <= now);
    lines.sort_by(|a, b| a.time.total_cmp(&b.time));
    lines.dedup_by(|line, before| !line.headline && line.time - before.time < BREATH_S);
    lines
}

struct Booth<'a> {
    timeline: &'a Timeline,
    tick_s: f64,
    lines: Vec<Line>,
}

impl<'a> Booth<'a> {
    fn headline(&mut self, time: f64, runner: Option<usize>, text: String) {
        self.lines.push(Line { time, text, runner, headline: true });
    }

    fn aside(&mut self, time: f64, runner: usize, text: String) {
        self.lines.push(Line { time, text, runner: Some(runner), headline: false });
    }

    fn name(&self, runner: usize) -> &'a str {
        &self.timeline.starters[runner].name
    }

    fn time_of(&self, tick: Tick) -> f64 {
        f64::from(tick) * self.tick_s
    }

    fn order_at(&self, tick: Tick) -> Vec<usize> {
        let field = self.timeline.at(tick);
        let mut order: Vec<usize> = (0..field.len()).collect();
        order.sort_by_key(|&runner| field[runner].place);
        order
    }

    /// The tick in which the leader reached a distance.
    fn tick_at(&self, distance_m: f64) -> Option<Tick> {
        leader_time_at_distance(self.timeline, distance_m).map(|time| (time / self.tick_s).ceil() as Tick)
    }

    /// Who leads, by how much and from whom, in one of several wordings.
    fn standing(&self, tick: Tick, wording: usize) -> String {
        let order = self.order_at(tick);
        let field = self.timeline.at(tick);
        let first = self.name(order[0]);
        let Some(&chaser) = order.get(1) else { return format!("{first} runs alone") };
        let gap_m = (field[order[0]].distance - field[chaser].distance).to_num();
        let second = self.name(chaser);
        let margin = Margin::of(gap_m, self.timeline.rules);
        match (margin, wording % 3) {
            _ if margin <= Margin::Head => format!("{first} and {second} are stride for stride"),
            (_, 0) => format!("{first} leads {second} by {}", margin.spoken()),
            (_, 1) => format!("{first} is {} clear of {second}", margin.spoken()),
            _ => format!("it's {first}, by {} from {second}", margin.spoken()),
        }
    }

    fn call_landmarks(&mut self) {
        let course = &self.timeline.course;
        let distance_m = f64::from(course.distance_m);
        let last_corner =
            course.corners.last().map(|span| [span.start, span.end].map(|cm| f64::from(cm) / 100.0));
        // The most telling come first; a mark too near an earlier one is passed over.
        let mut marks = vec![(distance_m - 200.0, "200 to go:".to_owned())];
        if let Some([start_m, end_m]) = last_corner {
            marks.push((end_m, "Into the home straight:".to_owned()));
            marks.push((start_m, "Round the final turn,".to_owned()));
        }
        marks.push((distance_m / 2.0, "At halfway,".to_owned()));
        marks.push((200.0, "As they settle,".to_owned()));
        marks.extend(
            (1..course.distance_m / 400)
                .map(|n| (distance_m - f64::from(n * 400), format!("With {} to run,", n * 400))),
        );
        let mut called_m = vec![0.0, distance_m];
        for (mark_m, opening) in marks {
            if !(0.0..distance_m).contains(&mark_m)
                || called_m.iter().any(|other_m| (mark_m - other_m).abs() < 90.0)
            {
                continue;
            }
            called_m.push(mark_m);
            let Some(tick) = self.tick_at(mark_m) else { continue };
            let text = format!("{opening} {}.", self.standing(tick, called_m.len()));
            self.headline(self.time_of(tick), Some(self.order_at(tick)[0]), text);
            self.call_mover(tick + (BREATH_S / self.tick_s) as Tick + 2);
        }
    }

    /// Whoever has passed most runners in the last ten seconds, if that is three or more.
    fn call_mover(&mut self, tick: Tick) {
        let Some(then) =
            tick.checked_sub((10.0 / self.tick_s) as Tick).filter(|&then| self.time_of(then) > SETTLING_S)
        else {
            return;
        };
        let (before, now) = (self.timeline.at(then), self.timeline.at(tick));
        let passed = |&runner: &usize| before[runner].place.saturating_sub(now[runner].place);
        if let Some(runner) = (0..now.len()).max_by_key(passed).filter(|runner| passed(runner) >= 3) {
            let (from, to) = (ordinal(before[runner].place), ordinal(now[runner].place));
            self.aside(
                self.time_of(tick),
                runner,
                format!("{} is on the move, from {from} to {to}.", self.name(runner)),
            );
        }
    }

    fn call_leads(&mut self) {
        let mut leader = None;
        let mut count = 0;
        for event in self.timeline.events.iter().filter(|event| event.kind == EventKind::TakesLead) {
            let runner = usize::from(event.runner);
            let until = event.tick + (LEAD_HELD_S / self.tick_s) as Tick;
            let held = (event.tick..=until).all(|tick| self.timeline.at(tick)[runner].place == 1);
            if held && leader.replace(runner) != Some(runner) && self.time_of(event.tick) > SETTLING_S {
                let verb = ["takes the lead", "goes to the front", "strikes the front"][count % 3];
                count += 1;
                // Front runners swap places all the way down the back; it is news only later on.
                let headline = self.timeline.at(until)[runner].phase >= Phase::Late;
                let text = format!("{} {verb}{}", self.name(runner), if headline { "!" } else { "." });
                self.lines.push(Line { time: self.time_of(until), text, runner: Some(runner), headline });
            }
        }
    }

    fn call_incidents(&mut self) {
        let classic = self.timeline.rules == Rules::Classic;
        let mut spurts = 0;
        for &Event { tick, runner, kind } in &self.timeline.events {
            let runner = usize::from(runner);
            let field = self.timeline.at(tick);
            let name = self.name(runner);
            let rival = |state: States| {
                let gap = |&other: &usize| (field[other].distance - field[runner].distance).abs();
                let rivals =
                    (0..field.len()).filter(|&other| other != runner && field[other].states.contains(state));
                rivals.min_by_key(gap).map_or("a rival", |other| self.name(other))
            };
            let text = match kind {
                EventKind::LateStart => {
                    self.aside(
                        self.time_of(tick).max(BREATH_S),
                        runner,
                        format!("{name} was slow out of the gate."),
                    );
                    continue;
                }
                EventKind::Spurt => {
                    spurts += 1;
                    match (spurts, classic) {
                        (1, false) => format!("{name} is the first to launch her last spurt!"),
                        (1, true) => format!("{name} is the first to kick for home!"),
                        _ => continue,
                    }
                }
                EventKind::Rushed if classic => format!("{name} is pulling hard."),
                EventKind::Rushed => format!("{name} is rushed, and burning her stamina."),
                EventKind::SpotStruggle => {
                    format!("{name} and {} are fighting for the lead.", rival(States::SPOT_STRUGGLE))
                }
                EventKind::Duel if classic => format!("{name} digs in to battle {}!", rival(States::DUEL)),
                EventKind::Duel => format!("{name} and {} are locked in a duel!", rival(States::DUEL)),
                EventKind::SecureLead => format!("{name} presses on to secure her position."),
                EventKind::LimitBreak => format!("{name} has stamina to spare, and finds another gear!"),
                EventKind::OutOfHp => {
                    format!("{name} has nothing left, in {}.", ordinal(field[runner].place))
                }
                _ => continue,
            };
            self.aside(self.time_of(tick), runner, text);
        }
    }

    fn call_skills(&mut self) {
        for (index, activation) in self.timeline.activations.iter().enumerate() {
            let Some(skill) = self.timeline.skill_labels.get(&activation.skill) else { continue };
            let runner = usize::from(activation.runner);
            let hits_rivals = activation.targets & !(1 << runner) != 0;
            let verb = match skill.rarity {
                _ if activation.tick == 0 => continue,
                _ if hits_rivals => "works on the others with",
                Rarity::White => continue,
                Rarity::Gold => ["fires", "calls on"][index % 2],
                _ => "unleashes",
            };
            let stop = if skill.name.ends_with(['!', '?', '.', '！']) { "" } else { "!" };
            self.aside(
                self.time_of(activation.tick),
                runner,
                format!("{} {verb} {}{stop}", self.name(runner), skill.name),
            );
        }
    }

    fn call_finish(&mut self) {
        let home = finishers(self.timeline);
        let Some(winner) = home.first() else { return };
        // By then a runner within a photograph of the winner is home too.
        let mut time = winner.time + self.tick_s;
        let first = self.name(winner.runner);
        if is_photo_finish(&home) {
            // Gate order, so that the call does not give the verdict away.
            let [a, b] = [winner.runner.min(home[1].runner), winner.runner.max(home[1].runner)]
                .map(|runner| self.name(runner));
            self.headline(time, None, format!("{a} and {b} hit the line together! It's a photograph!"));
            time += PHOTO_VERDICT_S;
            self.headline(time, Some(winner.runner), format!("The photograph gives it to {first}!"));
        } else {
            self.headline(time, Some(winner.runner), format!("{first} wins!"));
        }
        // The shown time is known only once everyone is home.
        if let (Some(outcome), [_, second, rest @ ..]) = (&self.timeline.outcome, &home[..]) {
            let margin = second.margin.map(Margin::spoken).unwrap_or_default();
            let third = rest
                .first()
                .map(|third| format!(", with {} third", self.name(third.runner)))
                .unwrap_or_default();
            let shown = clock(outcome.runners[winner.runner].shown_time.to_num::<f64>(), 1);
            let text = format!("{first} beats {} by {margin} in {shown}{third}.", self.name(second.runner));
            let all_home = self.time_of(self.timeline.last_tick());
            self.headline(all_home.max(time + 1.5), Some(winner.runner), text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sectionals::tests::steady_race;

    fn texts(timeline: &Timeline) -> Vec<String> {
        commentary(timeline).into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn a_photograph_is_called_for_only_under_fifteen_centimetres() {
        let close = texts(&steady_race(1000, &[(19.998, 0.0), (20.0, 0.1)]));
        assert_eq!(
            close[close.len() - 2..],
            [
                "Runner 1 and Runner 2 hit the line together! It's a photograph!",
                "The photograph gives it to Runner 2!"
            ]
        );
        let clear = texts(&steady_race(1000, &[(19.996, 0.0), (20.0, 0.1)]));
        assert_eq!(clear.last().unwrap(), "Runner 2 wins!");
    }

    #[test]
    fn a_race_in_progress_gives_the_first_lines_of_the_whole() {
        let mut whole = steady_race(1200, &[(19.8, 0.0), (20.0, 0.1), (19.0, 0.2)]);
        whole.events.insert(0, Event { tick: 140, runner: 2, kind: EventKind::Rushed });
        let all = texts(&whole);
        assert!(all.contains(&"Runner 3 is rushed, and burning her stamina.".to_owned()), "{all:?}");
        assert!(
            all.iter().any(|text| text.starts_with("200 to go") && text.contains("4 lengths")),
            "{all:?}"
        );
        for ticks in (1..600).step_by(7) {
            let mut shown = whole.clone();
            shown.frames.truncate(3 * ticks);
            shown.events.retain(|event| (event.tick as usize) < ticks);
            let so_far = texts(&shown);
            assert!(all.starts_with(&so_far) && so_far.len() < all.len(), "at tick {ticks}: {so_far:?}");
        }
    }
}
