// An artist's own scene, in the stage's light.

struct Material {
    color: vec4f,
    glow: vec3f,
    cutoff: f32,
    is_double_sided: f32,
    is_lit: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var glow_map: texture_2d<f32>;
@group(1) @binding(4) var glow_sampler: sampler;
@group(2) @binding(0) var<uniform> sun_clip: mat4x4f;
@group(3) @binding(0) var shadows: texture_depth_2d;
@group(3) @binding(1) var shadow_sampler: sampler_comparison;

// Metres that a surface is lifted by, so that it does not shade itself.
const SHADOW_LIFT = 0.09;

struct LevelVertex {
    @location(0) at: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

struct LevelPoint {
    @builtin(position) position: vec4f,
    @location(0) at: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

@vertex
fn level_corner(in: LevelVertex) -> LevelPoint {
    return LevelPoint(stage.clip * vec4(in.at, 1.0), in.at, in.normal, in.uv, in.color * material.color);
}

@vertex
fn caster_corner(in: LevelVertex) -> LevelPoint {
    return LevelPoint(sun_clip * vec4(in.at, 1.0), in.at, in.normal, in.uv, in.color * material.color);
}

@fragment
fn caster(in: LevelPoint) {
    if textureSample(color_map, color_sampler, in.uv).a * in.color.a < material.cutoff {
        discard;
    }
}

fn in_sunlight(at: vec3f) -> f32 {
    let seen = (sun_clip * vec4(at, 1.0)).xyz;
    let uv = seen.xy * vec2(0.5, -0.5) + 0.5;
    let half_texel = 0.5 / vec2f(textureDimensions(shadows));
    var light = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let aside = (vec2(f32(corner & 1u) * 2.0, f32(corner & 2u)) - 1.0) * half_texel;
        light += textureSampleCompareLevel(shadows, shadow_sampler, uv + aside, seen.z) / 4.0;
    }
    return mix(light, 1.0, ease(0.85, 1.0, max(abs(seen.x), abs(seen.y))));
}

@fragment
fn level(in: LevelPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let albedo = textureSample(color_map, color_sampler, in.uv) * in.color;
    let glow = textureSample(glow_map, glow_sampler, in.uv).rgb * material.glow;
    let across = normalize(cross(dpdx(in.at), dpdy(in.at)));
    if albedo.a < material.cutoff || (!is_front && material.is_double_sided == 0.0) {
        discard;
    }
    let face = faceForward(across, in.at - stage.eye, across);
    let given = normalize(in.normal) * select(-1.0, 1.0, is_front);
    let normal = select(face, given, dot(in.normal, in.normal) > 0.01);

    let underfoot = ease(0.6, 0.2, abs(in.at.y - stage.feet.y));
    let sunlit = in_sunlight(in.at + face * SHADOW_LIFT) * (1.0 - by_figure(in.at) * underfoot);
    let color = mix(albedo.rgb, lit(albedo.rgb, in.at, normal, sunlit, 1.0), material.is_lit);
    return fogged(color + glow, in.at);
}
