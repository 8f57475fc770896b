//! The one texture: a tile of flecks, which is grass as it is and raked dirt when stretched.

use image::imageops::{FilterType, resize};
use image::{GrayImage, Luma};
use wgpu::util::DeviceExt;

use crate::viewer::staging::Scatter;

const SIDE: u32 = 256;

fn flecks() -> GrayImage {
    let mut tile = GrayImage::from_pixel(SIDE, SIDE, Luma([128]));
    let mut scatter = Scatter::new(1);
    for (count, radius, strength) in [(60, 22, 7), (420, 7, 11), (3600, 2, 22)] {
        for dab in 0..count {
            let [x, y] = [(); 2].map(|()| scatter.below(SIDE as usize) as i32);
            let change = if dab % 2 == 0 { strength } else { -strength };
            for (dx, dy) in (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dy| (dx, dy))) {
                if dx * dx + dy * dy < radius * radius {
                    let Luma([value]) = tile.get_pixel_mut((x + dx) as u32 % SIDE, (y + dy) as u32 % SIDE);
                    *value = value.saturating_add_signed(change);
                }
            }
        }
    }
    tile
}

pub(super) fn texture(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    let halve = |level: &GrayImage| {
        (level.width() > 1)
            .then(|| resize(level, level.width() / 2, level.height() / 2, FilterType::Triangle))
    };
    let levels: Vec<u8> =
        std::iter::successors(Some(flecks()), halve).flat_map(GrayImage::into_raw).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("grain"),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: SIDE.ilog2() + 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    device
        .create_texture_with_data(queue, &descriptor, Default::default(), &levels)
        .create_view(&Default::default())
}

pub(super) fn sampler(device: &wgpu::Device, mipmap_filter: wgpu::MipmapFilterMode) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter,
        ..Default::default()
    })
}
