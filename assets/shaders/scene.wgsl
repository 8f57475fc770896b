// Every shader of the 3D picture. Colours are sRGB throughout, as they are shown.
// Software renderers pay for each instruction of each pixel, so the work is done per vertex.

struct Globals {
    clip_from_world: mat4x4f,
    eye: vec3f,
    // The height of one pixel at a distance of one metre.
    pixel_m: f32,
    to_sun: vec3f,
    time_s: f32,
    // Figures have their own key light, which keeps the side that the camera sees bright.
    to_key: vec3f,
    // The thinnest outline, in pixels.
    line_px: f32,
    light: vec3f,
    // The distance at which haze hides half of a colour.
    haze_m: f32,
    shade: vec3f,
    // How high the crowd jumps.
    cheer_m: f32,
    haze: vec4f,
    figure_light: vec4f,
    rim: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var<storage, read> bones: array<mat3x4f>;
// The grain of the ground or, while it is softened, the picture itself.
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var image_sampler: sampler;

override SKINNED: bool = false;

struct Vertex {
    @location(0) position: vec3f,
    // w pushes an outline's vertex outwards.
    @location(1) normal: vec4f,
    // On a solid, alpha 0 glows: light and shade leave it alone.
    @location(2) colour: vec4f,
    // Two bones, the share of the second in 255ths, and a spectator's own rhythm.
    @location(3) skin: vec4u,
    @location(4) grain: vec2f,
}

struct Instance {
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) tint: vec3f,
    @location(9) first_bone: u32,
}

struct Placed {
    position: vec3f,
    normal: vec3f,
}

fn place(vertex: Vertex, instance: Instance) -> Placed {
    var position = vertex.position;
    var normal = vertex.normal.xyz;
    if SKINNED {
        let share = f32(vertex.skin.z) / 255.0;
        let bone = bones[instance.first_bone + vertex.skin.x] * (1.0 - share)
            + bones[instance.first_bone + vertex.skin.y] * share;
        position = vec4(position, 1.0) * bone;
        normal = vec4(normal, 0.0) * bone;
    } else {
        let rhythm = f32(vertex.skin.w);
        let beat = fract(globals.time_s * (1.2 + rhythm * 0.004) + rhythm * 0.37);
        position.y += min(rhythm, 1.0) * globals.cheer_m * 4.0 * beat * (1.0 - beat);
    }
    let world_from_model = mat3x4(instance.row_x, instance.row_y, instance.row_z);
    return Placed(vec4(position, 1.0) * world_from_model, normalize(vec4(normal, 0.0) * world_from_model));
}

fn haze_at(position: vec3f) -> f32 {
    // Air thins with height, so the view from above stays clear.
    let ray = (position - globals.eye) * vec3(1.0, 0.2, 1.0);
    let distance_m = length(ray);
    return distance_m / (distance_m + globals.haze_m);
}

struct Cel {
    @builtin(position) @invariant clip: vec4f,
    // Alpha is above 0 on the lit side.
    @location(0) lit: vec4f,
    // Alpha is above 0 on the rim.
    @location(1) shaded: vec4f,
}

@vertex
fn cel_vertex(vertex: Vertex, instance: Instance) -> Cel {
    let placed = place(vertex, instance);
    let ray = placed.position - globals.eye;
    let distance_m = length(ray);
    let away = ray / distance_m;
    let pixel_m = distance_m * globals.pixel_m;
    let line_m = clamp(0.0055, globals.line_px * pixel_m, globals.line_px * pixel_m * 3.0);
    // Set back a little, an outline shows at silhouettes but not at every crease.
    let push = (placed.normal + away * 1.5) * min(line_m, 0.035) * vertex.normal.w;

    let base = vertex.colour.rgb * instance.tint;
    var lit = base * globals.light;
    // Shade deepens a colour instead of greying it.
    let hue = base / max(max(base.r, base.g), max(base.b, 0.01));
    var shaded = base * mix(globals.shade, hue * globals.shade.g * 1.2, min(1.6 * (1.0 - min(hue.g, hue.b)), 0.5));
    var facing = dot(placed.normal, globals.to_sun) - 0.08;
    var rim = -1.0;
    if SKINNED {
        lit = base * globals.figure_light.rgb;
        shaded = lit * mix(vec3(1.0), base, 0.3) * vec3(0.86, 0.78, 0.88);
        facing = dot(placed.normal, globals.to_key) - 0.12;
        rim = dot(placed.normal, away) + 0.5 * dot(placed.normal, globals.to_sun) + 0.08 - 4.0 * vertex.normal.w;
        rim = mix(-1.0, rim, vertex.colour.a);
        shaded = mix(lit, shaded, vertex.colour.a);
    } else {
        // Lit faces still differ a little, or a building would be one flat shape.
        lit = mix(base, lit * (0.93 + 0.09 * facing), vertex.colour.a);
        shaded = mix(base, shaded * (1.0 + 0.07 * placed.normal.y), vertex.colour.a);
    }
    let haze = haze_at(placed.position);
    return Cel(
        globals.clip_from_world * vec4(placed.position + push, 1.0),
        vec4(mix(lit, globals.haze.rgb, haze), facing * 24.0),
        vec4(mix(shaded, globals.haze.rgb, haze), rim * 16.0),
    );
}

@fragment
fn cel_fragment(in: Cel) -> @location(0) vec4f {
    var colour = mix(in.shaded.rgb, in.lit.rgb, saturate(in.lit.a));
    if SKINNED {
        colour += globals.rim.rgb * saturate(in.shaded.a);
    }
    return vec4(colour, 1.0);
}

@fragment
fn ghost_fragment(in: Cel) -> @location(0) vec4f {
    let colour = mix(in.shaded.rgb, in.lit.rgb, saturate(in.lit.a));
    return vec4(mix(colour, vec3(0.6, 0.85, 1.0), 0.6), 0.74);
}

// A model flattened along the sunlight onto the plane that it stands on.
@vertex
fn shadow_vertex(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    let position = place(vertex, instance).position;
    let origin = vec3(instance.row_x.w, instance.row_y.w, instance.row_z.w);
    let up = cross(
        vec3(instance.row_x.z, instance.row_y.z, instance.row_z.z),
        vec3(instance.row_x.x, instance.row_y.x, instance.row_z.x),
    );
    let fallen = position - globals.to_sun * dot(position - origin, up) / dot(globals.to_sun, up);
    return globals.clip_from_world * vec4(fallen + vec3(0.0, 0.025, 0.0), 1.0);
}

// What the ground is multiplied by.
@fragment
fn shadow_fragment() -> @location(0) vec4f {
    return vec4(mix(vec3(1.0), vec3(0.56, 0.64, 0.78), globals.haze.a), 1.0);
}

struct Ground {
    @builtin(position) clip: vec4f,
    // Alpha is the strength of the grain.
    @location(0) colour: vec4f,
    @location(1) grain: vec2f,
}

@vertex
fn ground_vertex(vertex: Vertex) -> Ground {
    let haze = haze_at(vertex.position);
    // Ground is darker underfoot than at a glancing angle, which gives the picture depth.
    let sheen = 1.07 - 0.2 * saturate(normalize(globals.eye - vertex.position).y * 3.0);
    let colour = mix(vertex.colour.rgb * globals.light * sheen, globals.haze.rgb, haze);
    return Ground(
        globals.clip_from_world * vec4(vertex.position, 1.0),
        vec4(colour, vertex.colour.a * (1.0 - haze)),
        vertex.grain,
    );
}

@fragment
fn ground_fragment(in: Ground) -> @location(0) vec4f {
    let fleck = textureSampleBias(image, image_sampler, in.grain, -1.0).r - 0.5;
    return vec4(in.colour.rgb * (1.0 + fleck * in.colour.a), 1.0);
}

struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

// Positions are directions: the sky is infinitely far away.
@vertex
fn sky_vertex(vertex: Vertex) -> Plain {
    let clip = globals.clip_from_world * vec4(vertex.position, 0.0);
    return Plain(vec4(clip.xy, 0.0, clip.w), vertex.colour);
}

@vertex
fn translucent_vertex(vertex: Vertex) -> Plain {
    // A mark with a bone adds light, and hides nothing behind it.
    let cover = vertex.colour.a * f32(1 - vertex.skin.x);
    let colour = vec4(vertex.colour.rgb * vertex.colour.a, cover);
    return Plain(globals.clip_from_world * vec4(vertex.position, 1.0), colour);
}

@fragment
fn plain_fragment(in: Plain) -> @location(0) vec4f {
    return in.colour;
}

struct Screen {
    @builtin(position) clip: vec4f,
    // In pixels of the picture, which may begin anywhere on the target.
    @location(0) @interpolate(linear) at: vec2f,
    @location(1) @interpolate(flat) last: vec2f,
}

@vertex
fn soften_vertex(@builtin(vertex_index) corner: u32) -> Screen {
    let at = vec2(f32(corner / 2), f32(corner % 2)) * 2.0;
    let size = vec2f(textureDimensions(image));
    return Screen(vec4(at * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), at * size, size - 1.0);
}

fn pixel(in: Screen, step: vec2f) -> vec3f {
    return textureLoad(image, vec2i(clamp(in.at + step, vec2(0.0), in.last)), 0).rgb;
}

// Anti-aliasing far cheaper than multisampling: each pixel is blurred along any edge that crosses it.
// Pixels are shaded in blocks of four, so derivatives give two of its neighbours, and only the other two are read.
@fragment
fn soften_fragment(in: Screen) -> @location(0) vec4f {
    let outward = fract(in.clip.xy * 0.5) * 4.0 - 2.0;
    let own = pixel(in, vec2(0.0));
    let beside = pixel(in, vec2(outward.x, 0.0)) - own;
    let above = pixel(in, vec2(0.0, outward.y)) - own;
    let other_side = dpdxFine(own) * -outward.x;
    let below = dpdyFine(own) * -outward.y;
    let slope = vec2(beside.g - other_side.g, above.g - below.g);
    let steep = slope * slope;
    let along = steep.yx * (0.275 / (steep.x + steep.y + 0.001));
    return vec4(own + (beside + other_side) * along.x + (above + below) * along.y, 1.0);
}
