// What every shader has: the view, the texture, and the last step of a fragment.

struct Surface {
    to_grid: vec4f,
    corner: vec2f,
    base: f32,
    scale: f32,
    cells: vec2f,
    stride: f32,
    unused: f32,
}

struct Haze {
    color: vec3f,
    density: f32,
    start: f32,
    floor: f32,
    thinning: f32,
    ease: f32,
}

// Where one level of the clipmap lies.
struct Window {
    corner: vec2f,
    last: vec2f,
    start: vec2f,
    per_metre: f32,
    edge: f32,
}

struct Lamp {
    pos: vec3f,
    radius: f32,
    color: vec3f,
    unused: f32,
}

struct View {
    // From positions relative to the eye.
    clip: mat4x4f,
    // From a place in the view times its w, and a depth, back to such a position.
    unproject: mat4x4f,
    lifted_depth: vec4f,
    eye: vec3f,
    scale_factor: f32,
    right: vec3f,
    pixels_per_metre: f32,
    up: vec3f,
    drift_ahead: f32,
    ambient: vec3f,
    drift_start: u32,
    fog_color: vec3f,
    drift_len: u32,
    // Start, slope and density.
    fog: vec3f,
    sky_z: f32,
    forward: vec3f,
    // Where the states start in the data, in numbers.
    states: u32,
    // Pixels, and the factor of a logarithmic depth buffer.
    size: vec4f,
    // At a depth d, the depth buffer's z is x d + y, over clip w, which is z d + w.
    depth: vec4f,
    ground: Surface,
    cover: Surface,
    // An oblique near plane adds this times a place in the view to the projected z.
    shear: vec2f,
    scenery_base: f32,
    bare_ground: f32,
    haze: Haze,
    windows: array<Window, 4>,
    sun: vec3f,
    // These two are 0 where solids are part of the scenery, and get that from the fills and the lights.
    solid_haze: f32,
    sunlight: vec3f,
    solid_lamps: f32,
    parallel_ray: vec3f,
    picture_is_fresh: f32,
    // Where the surfaces start in the data, in numbers.
    surfaces: u32,
    // The same for the zones, in texels.
    zones: u32,
    lamps: array<Lamp, 8>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var texture0: texture_2d<f32>;
@group(1) @binding(1) var sampler0: sampler;

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) z: f32,
}

// Of a projected z, less its shear.
fn metres_deep(z: f32) -> f32 {
    let divisor = z * view.depth.z - view.depth.x;
    // With no far plane, the sky is infinitely far away.
    return select((view.depth.y - z * view.depth.w) / divisor, 1e9, abs(divisor) < 1e-12);
}

// What the depth buffer holds for a projected z.
fn stored_depth(z: f32) -> f32 {
    if LOG_DEPTH {
        return min(log2(1.0 + max(view.depth.z * metres_deep(z) + view.depth.w, 0.0)) * view.size.z, max(z, view.sky_z));
    }
    return z;
}

// From an sRGB colour with straight alpha to what the target blends.
fn output(srgb: vec3f, alpha: f32) -> vec4f {
    var rgb = srgb;
    if LINEAR_TARGET {
        rgb = to_linear(srgb);
    }
    return select(vec4(rgb, 1.0) * saturate(alpha), vec4(rgb, alpha), CACHED_TEXTURE);
}
