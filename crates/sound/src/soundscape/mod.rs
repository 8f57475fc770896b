//! What can be heard around one moment of a race.

mod cues;
mod footfalls;

use furlong_analysis::timing::leader_time_at_distance;
use furlong_engine::{Course, Timeline, Weather};
use furlong_track::Track;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::bank::{Bed, Section, Sound};
use crate::dsp::{Sample, ease, from_decibels, pan};
use footfalls::Stride;

/// How far from its moment a soundscape holds, in seconds of listening.
const REACH_S: f32 = 0.7;

/// Where the race is heard from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ear {
    /// With a camera.
    Camera {
        /// Where it is.
        eye: Vec3,
        /// What it looks at.
        target: Vec3,
    },
    /// Beside the followed runner, or else the leader, for a picture with no camera.
    Trackside,
}

/// Each is from 0 (silent) to 1 (as mixed).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Volumes {
    /// Everything.
    pub master: f32,
    /// The music and the fanfares.
    pub music: f32,
    /// Footfalls, the gate, the weather and the skill cues.
    pub effects: f32,
    /// The stands.
    pub crowd: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 1.0, music: 1.0, effects: 1.0, crowd: 1.0 }
    }
}

impl Volumes {
    /// Squared, so that half way sounds about half as loud.
    fn gain(self, volume: f32) -> f32 {
        (self.master.clamp(0.0, 1.0) * volume.clamp(0.0, 1.0)).powi(2).max(0.0)
    }
}

/// The play head, and who listens from where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// Since the gates opened.
    pub time_s: f32,
    /// Race seconds for each second of listening: 0 while paused, and negative in reverse.
    pub rate: f32,
    /// When the show opens: 0, or before it if there is a line-up.
    pub opens_at_s: f32,
    /// The runner whose skills are announced, or else the leader's are.
    pub followed: Option<usize>,
    /// Where the race is heard from.
    pub ear: Ear,
    /// How loud its parts are.
    pub volumes: Volumes,
}

impl Listener {
    /// Playing at normal speed from the trackside.
    pub fn at(time_s: f32) -> Self {
        Self {
            time_s,
            rate: 1.0,
            opens_at_s: 0.0,
            followed: None,
            ear: Ear::Trackside,
            volumes: Volumes::default(),
        }
    }
}

/// A fader of the mixer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Music,
    Fanfare,
    Cues,
    Bed(Bed),
    Runner(usize),
}

impl Channel {
    pub const COUNT: usize = 3 + Bed::ALL.len() + furlong_engine::MAX_RUNNERS;

    pub fn index(self) -> usize {
        match self {
            Self::Music => 0,
            Self::Fanfare => 1,
            Self::Cues => 2,
            Self::Bed(bed) => 3 + bed as usize,
            Self::Runner(runner) => 3 + Bed::ALL.len() + runner,
        }
    }
}

/// A sound that starts at a moment of the race.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub at_s: f32,
    pub sound: Sound,
    pub channel: Channel,
    pub gain: f32,
}

/// All that a [`Mixer`](crate::Mixer) needs to play on from a moment, for a little while.
#[derive(Clone, Debug, PartialEq)]
pub struct Soundscape {
    pub(crate) time_s: f32,
    pub(crate) rate: f32,
    pub(crate) faders: [Sample; Channel::COUNT],
    pub(crate) footfalls: Vec<Hit>,
    pub(crate) cues: Vec<Hit>,
    /// A race that is still being run may yet add cues after this.
    pub(crate) cues_known_to_s: f32,
    /// When each section of the music is due, if the race has got that far.
    pub(crate) sections_from_s: [Option<f32>; 3],
}

/// Where the music changes, in metres from the start. No data gives the game's own points, so the first is a
/// quarter of the way, and the second is where the last corner starts, kept to the last 400 to 700 m.
pub fn music_points_m(course: &Course) -> [f32; 2] {
    let distance_m = course.distance_m as f32;
    let corner_m = course.corners.last().map_or(distance_m, |corner| corner.start as f32 / 100.0);
    [distance_m / 4.0, corner_m.clamp(distance_m - 700.0, distance_m - 400.0).max(distance_m * 0.6)]
}

impl Soundscape {
    /// It reads nothing past the end of the timeline, so a live race gives nothing away.
    pub fn of(timeline: &Timeline, track: &Track, listener: &Listener) -> Self {
        let &Listener { time_s, rate, volumes, .. } = listener;
        let reached_s =
            |distance_m: f32| leader_time_at_distance(timeline, distance_m.into()).map(|s| s as f32);
        let won_at_s = reached_s(track.distance_m());
        let [first_s, second_s] = music_points_m(&timeline.course).map(reached_s);
        let strides: Vec<_> =
            (0..timeline.starters.len()).map(|runner| Stride::of(timeline, runner)).collect();
        let reach_s = reach_s(rate);
        let footfalls =
            strides.iter().flat_map(|stride| stride.footfalls(track, time_s - reach_s..time_s + reach_s));
        let mut scape = Self {
            time_s,
            rate,
            faders: [Sample::ZERO; Channel::COUNT],
            footfalls: footfalls.collect(),
            cues: cues::around(timeline, listener, won_at_s),
            cues_known_to_s: if timeline.outcome.is_some() { f32::MAX } else { footfalls::end_s(timeline) },
            sections_from_s: [Some(0.01), first_s, second_s],
        };
        let since_won_s = won_at_s.map_or(f32::MIN, |won_at_s| time_s - won_at_s);
        let music = if rate > 0.0 { volumes.gain(volumes.music) } else { 0.0 };
        scape.set(Channel::Music, music * from_decibels(2.0) * ease(0.35, 0.0, since_won_s));
        scape.set(Channel::Fanfare, music * from_decibels(1.0));
        scape.set(Channel::Cues, volumes.gain(volumes.effects));
        let field = Field::heard(&strides, track, listener);
        scape.mix_runners(&field, listener);
        scape.mix_weather(timeline.conditions.weather, field.speed_mps, volumes.gain(volumes.effects));
        scape.mix_crowd(&field, track, since_won_s, volumes.gain(volumes.crowd));
        scape
    }

    fn set(&mut self, channel: Channel, gain: f32) {
        self.faders[channel.index()] = Sample::splat(gain);
    }

    /// The nearest runners stand out, and a big field is turned down as a broadcast would turn it down.
    fn mix_runners(&mut self, field: &Field, listener: &Listener) {
        const HALF_POWER_M: f32 = 6.0;
        let nearness =
            |at: Vec3| (1.0 + at.distance_squared(field.ear) / HALF_POWER_M.powi(2)).sqrt().recip();
        let power: f32 = field.positions.iter().map(|&at| nearness(at).powi(2)).sum();
        let level = from_decibels(-10.5) * listener.volumes.gain(listener.volumes.effects)
            / (0.5 + power).powf(0.4)
            / listener.rate.abs().max(1.0);
        for (runner, &at) in field.positions.iter().enumerate() {
            let side = (at - field.ear).dot(field.right) / (3.0 + at.distance(field.ear));
            self.faders[Channel::Runner(runner).index()] = pan(0.85 * side) * nearness(at) * level;
        }
    }

    fn mix_weather(&mut self, weather: Weather, speed_mps: f32, gain: f32) {
        let (wind_db, rain) = match weather {
            Weather::Sunny => (-20.0, 0.0),
            Weather::Cloudy => (-17.0, 0.0),
            Weather::Rainy => (-17.0, from_decibels(-12.0)),
            Weather::Snowy => (-11.0, 0.0),
        };
        self.set(Channel::Bed(Bed::Wind), gain * from_decibels(wind_db + 5.0 * ease(0.0, 24.0, speed_mps)));
        self.set(Channel::Bed(Bed::Rain), gain * rain);
    }

    /// It cheers the start, swells down the straight, roars at the line and settles into applause.
    fn mix_crowd(&mut self, field: &Field, track: &Track, since_won_s: f32, gain: f32) {
        let stand = track.place(track.distance_m() - 70.0, track.width_m() + 20.0).position;
        let nearness = 1.0 - 0.7 * ease(120.0, 600.0, field.ear.distance(stand));
        let start = 0.4 * ease(0.1, 0.9, self.time_s) * ease(6.0, 1.5, self.time_s);
        let swell = ease(650.0, -30.0, track.distance_m() - field.leader_m).powf(1.5);
        let roar = 0.6 * ease(-0.05, 0.3, since_won_s) * ease(3.2, 0.9, since_won_s);
        let cheer = (0.05 + start + swell + roar) * (1.0 - 0.8 * ease(1.5, 9.0, since_won_s));
        let gain = gain * nearness;
        self.set(Channel::Bed(Bed::Murmur), gain * from_decibels(-10.0));
        self.set(Channel::Bed(Bed::Cheer), gain * cheer);
        self.set(Channel::Bed(Bed::Applause), gain * ease(0.8, 3.5, since_won_s) * from_decibels(-6.0));
    }

    /// Whether it still describes this moment.
    pub(crate) fn reaches(&self, time_s: f32) -> bool {
        (time_s - self.time_s).abs() < reach_s(self.rate)
    }

    /// The section of the music that is due at a time, and since when.
    pub(crate) fn section_at(&self, time_s: f32) -> Option<(Section, f32)> {
        let mut sections = Section::ALL.into_iter().zip(self.sections_from_s).rev();
        sections.find_map(|(section, from_s)| from_s.filter(|from_s| *from_s <= time_s).map(|s| (section, s)))
    }
}

fn reach_s(rate: f32) -> f32 {
    REACH_S * rate.abs().max(1.0)
}

/// Where the runners are, and the microphone.
struct Field {
    positions: Vec<Vec3>,
    leader_m: f32,
    /// Of the followed runner or the leader.
    speed_mps: f32,
    ear: Vec3,
    right: Vec3,
}

impl Field {
    fn heard(strides: &[Stride], track: &Track, listener: &Listener) -> Self {
        let progress: Vec<_> = strides.iter().map(|stride| stride.progress(listener.time_s)).collect();
        let leader = progress.iter().max_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        let leader = leader.copied().unwrap_or_default();
        let subject = listener.followed.and_then(|runner| progress.get(runner)).unwrap_or(&leader);
        let (eye, target) = match listener.ear {
            Ear::Camera { eye, target } => (eye, target),
            Ear::Trackside => {
                let place = track.place(subject.distance_m - 2.0, subject.lane_m);
                (place.position + place.outward * 8.0 + Vec3::Y * 2.0, place.position)
            }
        };
        Self {
            positions: progress.iter().map(|at| track.place(at.distance_m, at.lane_m).position).collect(),
            leader_m: leader.distance_m,
            speed_mps: subject.speed_mps,
            // A long lens is heard from nearer than it stands.
            ear: eye.lerp(target, 0.5),
            right: (target - eye).cross(Vec3::Y).normalize_or(Vec3::X),
        }
    }
}
