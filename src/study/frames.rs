//! A whole race as a table: one row for each runner and tick.

use furlong_analysis::agreement::is_unsure;
use furlong_engine::units::{COURSE_WIDTH, Reading};
use furlong_engine::{Channels, SpeedTerm, Timeline};
use furlong_formats::Csv;
use strum::VariantArray;

const TITLES: &str = "time gate name place distance lane speed hp target_speed acceleration ground_lost \
                      position_keep lane_mode states blocked_by sure";

/// Lanes are in metres from the rail. The terms of the target speed come last, and a cell that the
/// race does not record is empty. `sure` is 0 where the engine could not follow a real race.
pub fn frames_csv(race: &Timeline) -> Csv {
    let is_used = |&term: &SpeedTerm| race.frames.iter().any(|frame| frame.target[term] != 0);
    let terms: Vec<SpeedTerm> = SpeedTerm::VARIANTS.iter().copied().filter(is_used).collect();
    let term_titles = terms.iter().map(|term| format!("target_{term}").to_lowercase().replace(' ', "_"));
    let mut csv = Csv::new(TITLES.split(' ').map(str::to_owned).chain(term_titles));
    let figure = |value: Reading| format!("{:.4}", value.to_num::<f64>());
    let known = |channel, cell: String| race.channels.contains(channel).then_some(cell);
    for tick in 0..race.tick_count() {
        for (runner, (frame, starter)) in race.at(tick).iter().zip(&race.starters).enumerate() {
            let states: Vec<_> = frame.states.iter_names().map(|(name, _)| name.to_lowercase()).collect();
            csv.number(format!("{:.4}", race.time_of(tick).to_num::<f64>()))
                .number(starter.gate)
                .text(&starter.name)
                .number(frame.place)
                .number(figure(frame.distance))
                .number(figure(frame.lane * Reading::from_num(COURSE_WIDTH)))
                .number(figure(frame.speed))
                .number(figure(frame.hp))
                .optional(known(Channels::TARGET_SPEED, figure(frame.target.total())))
                .optional(known(Channels::ACCELERATION, figure(frame.acceleration)))
                .optional(known(Channels::GROUND_LOST, figure(frame.ground_lost)))
                .optional(known(Channels::POSITION_KEEP, frame.keep_mode.to_string()))
                .optional(known(Channels::LANE_PLAN, frame.lane_mode.to_string()))
                .text(&states.join(" "))
                .optional(frame.front_blocker.map(|blocker| race.starters[usize::from(blocker)].gate))
                .number(u8::from(!is_unsure(race, runner, tick)));
            for &term in &terms {
                csv.number(figure(frame.target[term]));
            }
            csv.end_row();
        }
    }
    csv
}
