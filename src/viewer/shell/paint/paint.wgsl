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
fn graded(corner: Corner) -> @location(0) vec4<f32> {
    return corner.colour;
}

// A triangle of one colour, which spares a software renderer the sums for each pixel.
struct PlainCorner {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) colour: vec4<f32>,
}

@vertex
fn place_plain(@location(0) position: vec2<f32>, @location(2) colour: vec4<f32>) -> PlainCorner {
    return PlainCorner(vec4(position, 0.0, 1.0), colour);
}

@fragment
fn plain(corner: PlainCorner) -> @location(0) vec4<f32> {
    return corner.colour;
}
