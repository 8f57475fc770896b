//! The sound device, on a thread of its own. Without one, all that is sent here is dropped.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample, StreamConfig, StreamError};
use furlong_sound::{Bank, Jumps, Mixer, Sample, Soundscape};

/// How long a device that was lost, such as unplugged headphones, is waited for before the next is tried.
const REOPEN_AFTER: Duration = Duration::from_secs(2);

/// The latest word from the app, until the device's thread takes it.
type Mailbox = Arc<Mutex<Option<Order>>>;

enum Order {
    Play(Box<Soundscape>),
    Stop,
}

pub(super) struct Speaker {
    mailbox: Mailbox,
    /// Dropping it closes the device.
    _open: mpsc::Sender<()>,
}

impl Speaker {
    pub fn open() -> Self {
        let mailbox = Mailbox::default();
        let (open, closed) = mpsc::channel();
        let orders = mailbox.clone();
        std::thread::spawn(move || {
            let (fault, faults) = mpsc::channel();
            let Ok(first) = start(&orders, fault.clone()) else { return };
            let mut stream = Some(first);
            while closed.recv_timeout(REOPEN_AFTER) == Err(RecvTimeoutError::Timeout) {
                if faults.try_iter().count() > 0 || stream.is_none() {
                    drop(stream.take());
                    stream = start(&orders, fault.clone()).ok();
                }
            }
        });
        Self { mailbox, _open: open }
    }

    pub fn play(&self, scape: Option<Soundscape>) {
        if let Ok(mut mailbox) = self.mailbox.lock() {
            *mailbox = Some(scape.map_or(Order::Stop, |scape| Order::Play(Box::new(scape))));
        }
    }
}

fn start(mailbox: &Mailbox, fault: mpsc::Sender<()>) -> anyhow::Result<cpal::Stream> {
    // With no device, ALSA would print its search for one. This sends what it says on this thread to a buffer.
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler()?;
    let device = cpal::default_host().default_output_device().context("there is no sound device")?;
    let supported = device.default_output_config()?;
    let build = match supported.sample_format() {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U16 => build::<u16>,
        other => bail!("the sound device wants {other} samples"),
    };
    let stream = build(&device, &supported.config(), mailbox.clone(), fault)?;
    stream.play()?;
    Ok(stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: &StreamConfig,
    mailbox: Mailbox,
    fault: mpsc::Sender<()>,
) -> anyhow::Result<cpal::Stream> {
    let mut mixer = Mixer::new(Arc::new(Bank::new(config.sample_rate)));
    let mut samples = Vec::new();
    let channels = usize::from(config.channels);
    let fill = move |out: &mut [T], _: &cpal::OutputCallbackInfo| {
        // The device cannot wait for the app, and the order will keep until the next call.
        match mailbox.try_lock().ok().and_then(|mut mailbox| mailbox.take()) {
            Some(Order::Play(scape)) => mixer.follow(*scape, Jumps::Seek),
            Some(Order::Stop) => mixer.stop(),
            None => {}
        }
        samples.resize(out.len() / channels, Sample::ZERO);
        mixer.fill(&mut samples);
        out.fill(T::EQUILIBRIUM);
        for (frame, sample) in out.chunks_exact_mut(channels).zip(&samples) {
            match frame {
                [left, right, ..] => [*left, *right] = sample.to_array().map(T::from_sample),
                mono => mono.fill(T::from_sample(sample.x.midpoint(sample.y))),
            }
        }
    };
    let on_error = move |error| {
        if !matches!(error, StreamError::BufferUnderrun) {
            _ = fault.send(());
        }
    };
    Ok(device.build_output_stream(config, fill, on_error, None)?)
}
