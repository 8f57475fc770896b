//! Plays soundscapes from the bank, one after another, with no seam between them.

use std::sync::Arc;

use crate::bank::{BAR_S, Bank, Bed, Section, Sound};
use crate::dsp::Sample;
use crate::soundscape::{Channel, Hit, Soundscape};

/// Faders and the play head move once in this many samples.
const BLOCK: usize = 128;
/// How long sound takes to come in or go out at a seek, a pause or a start.
const FADE_S: f32 = 0.04;
/// How long a fader takes to go most of the way.
const FADER_S: f32 = 0.05;
/// Samples are left alone below the knee, and bent so as never to reach the ceiling. The ceiling leaves room
/// under -1 dB for the peaks that a lossy encoder adds.
const KNEE: f32 = 0.5;
const CEILING: f32 = 0.74;

/// What it means when a soundscape does not carry on from the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jumps {
    /// A seek. What follows is what playing up to there would give. Small steps are put down to an uneven
    /// frame rate, and are caught up gradually.
    Seek,
    /// An edit in a clip. The race moves at once, and the music and the crowd play on across it.
    Cut,
}

/// Turns soundscapes into samples.
pub struct Mixer {
    bank: Arc<Bank>,
    playing: Option<Playback>,
    /// What a seek or a pause left behind, until it has faded.
    fading: Vec<Playback>,
}

/// An unbroken run of sound.
struct Playback {
    scape: Soundscape,
    time_s: f64,
    /// Added to the rate, to meet the play head again.
    catching_up: f64,
    /// Cues before this have been started.
    cued_to_s: f32,
    /// In samples. Music and beds keep their own pace, whatever the race's.
    clock: i64,
    /// The section being played, and the bar of the clock on which it began.
    music: Option<(Section, i64)>,
    voices: Vec<Voice>,
    faders: [Sample; Channel::COUNT],
    fade: f32,
}

struct Voice {
    sound: Sound,
    channel: Channel,
    gain: f32,
    /// The clock at its first sample.
    starts_at: i64,
}

impl Mixer {
    /// Silent, until it has a soundscape to follow.
    pub fn new(bank: Arc<Bank>) -> Self {
        Self { bank, playing: None, fading: Vec::new() }
    }

    /// Plays from this moment on. If no other follows within a second, the sound fades out.
    pub fn follow(&mut self, scape: Soundscape, jumps: Jumps) {
        const SEEK_S: f64 = 0.25;
        const CATCH_UP_S: f64 = 0.4;
        let allowed_s = SEEK_S * f64::from(scape.rate.abs().max(1.0));
        let behind_s = self.playing.as_ref().map_or(0.0, |playing| f64::from(scape.time_s) - playing.time_s);
        if scape.rate == 0.0 || (jumps == Jumps::Seek && behind_s.abs() > allowed_s) {
            self.stop();
        }
        match &mut self.playing {
            _ if scape.rate == 0.0 => {}
            None => self.playing = Some(Playback::start(scape, &self.bank)),
            Some(playing) => {
                let most = f64::from(scape.rate.abs()) / 2.0;
                playing.catching_up = (behind_s / CATCH_UP_S).clamp(-most, most);
                if jumps == Jumps::Cut && behind_s.abs() > 0.002 {
                    (playing.time_s, playing.catching_up) = (scape.time_s.into(), 0.0);
                    playing.cued_to_s = scape.time_s;
                }
                playing.scape = scape;
            }
        }
    }

    /// Fades out.
    pub fn stop(&mut self) {
        self.fading.extend(self.playing.take());
    }

    /// Overwrites `out` with the next samples, at the bank's rate.
    pub fn fill(&mut self, out: &mut [Sample]) {
        out.fill(Sample::ZERO);
        for block in out.chunks_mut(BLOCK) {
            if self.playing.as_ref().is_some_and(|playing| !playing.scape.reaches(playing.time_s as f32)) {
                self.stop();
            }
            let fade_step = block.len() as f32 / (FADE_S * self.bank.rate_hz() as f32);
            if let Some(playing) = &mut self.playing {
                playing.advance(block.len(), &self.bank);
                playing.mix(block, fade_step, &self.bank);
            }
            self.fading.iter_mut().for_each(|fading| fading.mix(block, -fade_step, &self.bank));
            self.fading.retain(|fading| fading.fade > 0.0);
            for sample in block.iter_mut().filter(|sample| sample.abs().max_element() > KNEE) {
                *sample = sample.map(limit);
            }
        }
    }
}

fn limit(level: f32) -> f32 {
    let over = (level.abs() - KNEE).max(0.0);
    level - (over - (CEILING - KNEE) * (over / (CEILING - KNEE)).tanh()).copysign(level)
}

fn bar_samples(bank: &Bank) -> i64 {
    (f64::from(BAR_S) * f64::from(bank.rate_hz())).round() as i64
}

impl Playback {
    /// With everything that would still be ringing had the race been played up to here.
    fn start(scape: Soundscape, bank: &Bank) -> Self {
        let clock_at = |time_s: f32| (f64::from(time_s) * f64::from(bank.rate_hz())).round() as i64;
        let (time_s, clock) = (scape.time_s, clock_at(scape.time_s));
        let begun =
            scape.footfalls.iter().chain(&scape.cues).filter(|hit| hit.at_s < time_s && scape.rate > 0.0);
        let mut playback = Self {
            time_s: time_s.into(),
            catching_up: 0.0,
            cued_to_s: time_s,
            clock,
            music: None,
            voices: begun.map(|hit| Voice::of(hit, clock_at(hit.at_s))).collect(),
            faders: scape.faders,
            fade: 0.0,
            scape,
        };
        let last_bar = (clock - 1).div_euclid(bar_samples(bank));
        for bar in [last_bar - 1, last_bar] {
            let due = playback.scape.section_at(bar as f32 * BAR_S);
            playback.music = due.map(|(section, from_s)| (section, (from_s / BAR_S).ceil() as i64));
            playback.play_bar(bar, bar as f32 * BAR_S, bank);
        }
        playback
    }

    /// Moves the race on by a block, and starts what it passes.
    fn advance(&mut self, samples: usize, bank: &Bank) {
        let step_s = (f64::from(self.scape.rate) + self.catching_up) / f64::from(bank.rate_hz());
        let (from_s, to_s) = (self.time_s, self.time_s + step_s * samples as f64);
        let voice = |hit: &Hit| {
            Voice::of(hit, self.clock + ((f64::from(hit.at_s) - from_s) / step_s).round().max(0.0) as i64)
        };
        let passed = from_s.min(to_s) as f32..from_s.max(to_s) as f32;
        self.voices.extend(self.scape.footfalls.iter().filter(|hit| passed.contains(&hit.at_s)).map(voice));
        // A live race may tell of a cue after its moment has passed, and it is then played late.
        let due = self.cued_to_s..(to_s as f32).min(self.scape.cues_known_to_s);
        self.voices.extend(self.scape.cues.iter().filter(|hit| due.contains(&hit.at_s)).map(voice));
        self.cued_to_s = due.end;
        self.time_s = to_s;
        let bar = (self.clock + samples as i64 - 1).div_euclid(bar_samples(bank));
        let until_bar = bar * bar_samples(bank) - self.clock;
        if until_bar >= 0 {
            self.play_bar(bar, (from_s + step_s * until_bar as f64) as f32, bank);
        }
    }

    fn play_bar(&mut self, bar: i64, race_time_s: f32, bank: &Bank) {
        let due = self.scape.section_at(race_time_s).map(|(section, _)| section);
        if due != self.music.map(|(section, _)| section) {
            self.music = due.map(|section| (section, bar));
        }
        self.voices.extend(self.music.map(|(section, first_bar)| Voice {
            sound: Sound::Bar(section, (bar - first_bar).max(0) as usize),
            channel: Channel::Music,
            gain: 1.0,
            starts_at: bar * bar_samples(bank),
        }));
    }

    fn mix(&mut self, block: &mut [Sample], fade_step: f32, bank: &Bank) {
        let (count, clock) = (block.len() as i64, self.clock);
        let before = self.faders.map(|fader| fader * self.fade);
        let share = 1.0 - (-(count as f32) / (FADER_S * bank.rate_hz() as f32)).exp();
        for (fader, wanted) in self.faders.iter_mut().zip(self.scape.faders) {
            // Snapping ends the approach before it reaches the slow, denormal range.
            *fader = if fader.abs_diff_eq(wanted, 1e-6) { wanted } else { fader.lerp(wanted, share) };
        }
        self.fade = (self.fade + fade_step).clamp(0.0, 1.0);
        let mut play = |sound: Sound, channel: Channel, gain: f32, starts_at: i64| {
            let [from, to] = [before[channel.index()], self.faders[channel.index()] * self.fade];
            add(block, bank.samples(sound), starts_at - clock, [from * gain, to * gain]);
        };
        for bed in Bed::ALL {
            let length = bank.samples(Sound::Bed(bed)).len() as i64;
            let began_at = clock - clock.rem_euclid(length);
            for starts_at in [began_at, began_at + length] {
                play(Sound::Bed(bed), Channel::Bed(bed), 1.0, starts_at);
            }
        }
        self.voices.retain(|voice| {
            play(voice.sound, voice.channel, voice.gain, voice.starts_at);
            voice.starts_at + bank.samples(voice.sound).len() as i64 > clock + count
        });
        self.clock += count;
    }
}

impl Voice {
    fn of(hit: &Hit, starts_at: i64) -> Self {
        Self { sound: hit.sound, channel: hit.channel, gain: hit.gain, starts_at }
    }
}

/// Mixes in a sound that starts `offset` samples into the block, at a gain that slides across the block.
fn add(block: &mut [Sample], sound: &[Sample], offset: i64, [from, to]: [Sample; 2]) {
    let (skipped, delay) = ((-offset).max(0) as usize, offset.max(0) as usize);
    if skipped >= sound.len() || delay >= block.len() || from.max(to) == Sample::ZERO {
        return;
    }
    let step = (to - from) / block.len() as f32;
    let mut gain = from + step * delay as f32;
    for (out, sample) in block[delay..].iter_mut().zip(&sound[skipped..]) {
        *out += *sample * gain;
        gain += step;
    }
}
