// What the stage's shaders share. Colours are sRGB until `finish`.

struct Stage {
    clip: mat4x4f,
    // From clip space to a direction.
    unproject: mat4x4f,
    eye: vec3f,
    fog_density: f32,
    horizon: vec3f,
    time: f32,
    to_sun: vec3f,
    lamp: f32,
    sun: vec3f,
    furnished: f32,
    ambient: vec3f,
    scale_factor: f32,
    feet: vec3f,
    heading: f32,
    scroll: vec2f,
    size: vec2f,
}

@group(0) @binding(0) var<uniform> stage: Stage;
@group(0) @binding(1) var noise_texture: texture_2d<f32>;
@group(0) @binding(2) var noise_sampler: sampler;

fn noise(at: vec2f) -> vec4f {
    return textureSampleLevel(noise_texture, noise_sampler, at, 0.0);
}

fn hash(at: vec2f) -> f32 {
    let whole = bitcast<vec2u>(vec2i(at));
    var bits = (whole.x * 0x9E3779B9u) ^ (whole.y * 0x85EBCA6Bu);
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    return f32(((bits ^ (bits >> 13u)) * 0x297A2D39u) >> 8u) / 16777216.0;
}

// Unlike `smoothstep`, it takes its edges in either order.
fn ease(start: f32, end: f32, x: f32) -> f32 {
    let t = saturate((x - start) / (end - start));
    return t * t * (3.0 - 2.0 * t);
}

// Near enough to sRGB's curve for scenery, and far cheaper on a software adapter.
fn finish(color: vec3f) -> vec4f {
    let c = saturate(color);
    return vec4(select(c, c * (c * (c * 0.3053 + 0.6822) + 0.0125), LINEAR_TARGET), 1.0);
}

struct Sight {
    @builtin(position) position: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn whole_view(@builtin(vertex_index) index: u32) -> Sight {
    let position = vec4(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
    return Sight(position, (stage.unproject * position).xyz);
}
