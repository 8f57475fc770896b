//! Short messages for the user, which the shell shows as toasts.

use std::fmt::Display;

use bevy::prelude::*;

const MAX_NOTICES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Goes away by itself.
    Info,
    /// Stays until it is dismissed.
    Error,
}

#[derive(Clone, Debug)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    /// When it first appeared, on egui's clock.
    pub shown_at_s: Option<f64>,
}

/// Oldest first.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn info(&mut self, text: impl Display) {
        self.post(Severity::Info, text.to_string());
    }

    /// An `anyhow` error is shown with its causes.
    pub fn error(&mut self, error: impl Display) {
        self.post(Severity::Error, format!("{error:#}"));
    }

    /// The value, or `None` after showing the error.
    pub fn report<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    fn post(&mut self, severity: Severity, text: String) {
        self.0.retain(|notice| notice.text != text);
        if self.0.len() == MAX_NOTICES {
            let oldest_info = self.0.iter().position(|notice| notice.severity == Severity::Info);
            self.0.remove(oldest_info.unwrap_or(0));
        }
        self.0.push(Notice { severity, text, shown_at_s: None });
    }
}
