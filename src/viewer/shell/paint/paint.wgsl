// egui's triangles. Colours are premultiplied sRGB from end to end, as egui means them to be blended.

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

@vertex
fn place(@location(0) position: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) colour: vec4<f32>) -> Corner {
    return Corner(vec4(position, 0.0, 1.0), uv, colour);
}

@fragment
fn textured(corner: Corner) -> @location(0) vec4<f32> {
    return corner.colour * textureSampleLevel(image, image_sampler, corner.uv, 0.0);
}

@fragment
fn plain(corner: Corner) -> @location(0) vec4<f32> {
    return corner.colour;
}
