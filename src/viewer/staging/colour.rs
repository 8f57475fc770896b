//! Colours as the shaders take them.

use bevy::math::{Vec3, Vec4};

/// sRGB and alpha. On a solid, alpha 0 glows; on the ground, alpha is the strength of the grain.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Colour(pub [u8; 4]);

pub const WHITE: Colour = hex(0xfbfbff);
pub const INK: Colour = hex(0x23202e);
pub const GOLD: Colour = hex(0xf6c544);

pub const fn hex(rgb: u32) -> Colour {
    Colour([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255])
}

impl Colour {
    fn from_vec(rgba: Vec4) -> Self {
        Self(rgba.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    }

    fn to_vec(self) -> Vec4 {
        Vec4::from_array(self.0.map(f32::from)) / 255.0
    }

    pub fn rgb(self) -> Vec3 {
        self.to_vec().truncate()
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        Self::from_vec(self.to_vec().lerp(other.to_vec(), share.clamp(0.0, 1.0)))
    }

    pub fn times(self, factor: f32) -> Self {
        self.tinted(Vec3::splat(factor))
    }

    pub fn tinted(self, tint: Vec3) -> Self {
        Self::from_vec(self.to_vec() * tint.extend(1.0))
    }

    pub fn alpha(mut self, alpha: f32) -> Self {
        self.0[3] = (alpha * 255.0) as u8;
        self
    }

    pub fn glowing(self) -> Self {
        self.alpha(0.0)
    }

    pub fn is_light(self) -> bool {
        self.rgb().dot(Vec3::new(0.3, 0.59, 0.11)) > 0.8
    }
}

impl From<egui::Color32> for Colour {
    fn from(colour: egui::Color32) -> Self {
        Self(colour.to_srgba_unmultiplied())
    }
}

impl From<furlong_formats::look::Rgb> for Colour {
    fn from(colour: furlong_formats::look::Rgb) -> Self {
        crate::viewer::widgets::look_colour(colour).into()
    }
}

impl From<Colour> for egui::Color32 {
    fn from(Colour([red, green, blue, _]): Colour) -> Self {
        Self::from_rgb(red, green, blue)
    }
}
