//! The sounds that mark an event: the gate, skills and the fanfares.

use furlong_engine::skill::Rarity;
use furlong_engine::{Activation, Timeline};

use super::{Channel, Hit, Listener, reach_s};
use crate::bank::{Chime, Sound};
use crate::dsp::from_decibels;

/// A line-up shorter than this has no room for the call to post.
const CALL_TO_POST_S: f32 = 4.0;
/// A chime this soon after another is left out, unless it is for a unique skill.
const CHIMES_APART_S: f32 = 0.5;
/// Faster than this, chimes would only jangle.
const FASTEST_FOR_CHIMES: f32 = 2.0;

/// Every cue up to a little after the listener's moment.
pub fn around(timeline: &Timeline, listener: &Listener, won_at_s: Option<f32>) -> Vec<Hit> {
    let fanfare = |at_s, sound| Hit { at_s, sound, channel: Channel::Fanfare, gain: 1.0 };
    let mut cues =
        vec![Hit { at_s: 0.0, sound: Sound::Gate, channel: Channel::Cues, gain: from_decibels(-7.0) }];
    cues.extend(won_at_s.map(|at_s| fanfare(at_s, Sound::Victory)));
    if listener.opens_at_s <= -CALL_TO_POST_S {
        cues.push(fanfare(listener.opens_at_s, Sound::CallToPost));
    }
    if listener.rate > FASTEST_FOR_CHIMES {
        return cues;
    }
    // Skills that fire at the gate are passives, and are not announced.
    let mut last_s = 0.0;
    for activation in timeline.activations.iter().filter(|activation| activation.tick > 0) {
        let at_s: f32 = timeline.time_of(activation.tick).to_num();
        if at_s > listener.time_s + reach_s(listener.rate) {
            break;
        }
        let Some((chime, level_db)) = chime(timeline, activation, listener.followed) else { continue };
        if at_s - last_s >= CHIMES_APART_S || (chime == Chime::Unique && at_s > last_s) {
            last_s = at_s;
            cues.push(Hit {
                at_s,
                sound: Sound::Chime(chime),
                channel: Channel::Cues,
                gain: from_decibels(level_db),
            });
        }
    }
    cues
}

/// The followed runner's skills are heard, or else the leader's; of the others', only unique ones, softly.
fn chime(timeline: &Timeline, activation: &Activation, followed: Option<usize>) -> Option<(Chime, f32)> {
    let runner = usize::from(activation.runner);
    let is_subject = followed.map_or(timeline.at(activation.tick)[runner].place == 1, |who| who == runner);
    let chime = match timeline.skill_labels.get(&activation.skill).map(|label| label.rarity) {
        None | Some(Rarity::White) => Chime::Common,
        Some(Rarity::Gold | Rarity::Evolved) => Chime::Gold,
        Some(Rarity::LowUnique | Rarity::UpgradedUnique | Rarity::Unique) => Chime::Unique,
    };
    if is_subject { Some((chime, -12.0)) } else { (chime == Chime::Unique).then_some((chime, -21.0)) }
}
