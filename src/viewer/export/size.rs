//! The size of an export.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::viewer::staging::graphics;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const HD: Self = Self::new(1280, 720);
    pub const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
    const MAX_PIXELS: u32 = 8192 * 4320;

    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub fn is_upright(self) -> bool {
        graphics::is_upright(egui::vec2(self.width as f32, self.height as f32))
    }

    pub fn check(self) -> Result<Self, &'static str> {
        let fits = Self::SIDES.contains(&self.width)
            && Self::SIDES.contains(&self.height)
            && self.width * self.height <= Self::MAX_PIXELS;
        fits.then_some(self).ok_or("choose a size from 16x16 up to 8K (8192x4320, or 4320x8192)")
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .map(|(width, height)| (width.trim().parse(), height.trim().parse()));
        let Some((Ok(width), Ok(height))) = sides else {
            return Err("write the width and height in pixels, as in 1920x1080");
        };
        Self { width, height }.check()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
