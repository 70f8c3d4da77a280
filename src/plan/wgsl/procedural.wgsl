// For a primitive whose texture is a function, as `evaluate::pixels` runs it.
// `procedural` is generated, and `scenery_at` is chosen.

const SKY_DISTANCE = 10000.0;

@group(1) @binding(2) var texture1: texture_2d<f32>;
@group(1) @binding(3) var sampler1: sampler;
@group(1) @binding(4) var texture2: texture_2d<f32>;
@group(1) @binding(5) var sampler2: sampler;
@group(1) @binding(6) var texture3: texture_2d<f32>;
@group(1) @binding(7) var sampler3: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv_and_edges: vec4f,
    @location(1) color: vec4f,
    @location(2) haze_and_soft: vec4f,
    // Clip space's x, y and w.
    @location(3) clip: vec3f,
    @location(4) point: vec4f,
    @location(5) normal: vec3f,
    @location(6) @interpolate(flat, either) carried0: vec4f,
    @location(7) @interpolate(flat, either) carried1: vec4f,
    @location(8) @interpolate(flat, either) carried2: vec4f,
    @location(9) @interpolate(flat, either) carried3: vec4f,
    @location(10) @interpolate(flat, either) carried4: vec4f,
    @location(11) @interpolate(flat, either) carried5: vec4f,
    @location(12) @interpolate(flat, either) instance_data: f32,
}

// Where a fragment is.
struct Place {
    // In the view, from −1 to 1 with y up.
    across: vec2f,
    // How that changes from one texel of the target to the next. The APIs differ on the sign of y.
    per_texel: vec2f,
    texel: vec2f,
    z: f32,
}

struct Scenery {
    pos: vec3f,
    normal: vec3f,
    distance: f32,
    sky: f32,
    // The projected z of a fill that lies on it.
    z: f32,
    // Metres from one pixel to the next on this surface, or 0 if that is not known.
    spacing: f32,
}

struct Pixel {
    uv: vec2f,
    screen: vec2f,
    pos: vec3f,
    normal: vec3f,
    ray: vec3f,
    scene: Scenery,
    carried: Carried,
    instance_data: u32,
    place: Place,
    // Mip levels to add when sampling.
    bias: f32,
}

fn point_at(across: vec2f, depth: f32) -> vec3f {
    return (view.unproject * vec4(across * (view.depth.z * depth + view.depth.w), depth, 1.0)).xyz;
}

// How far a ray goes for each metre of depth.
fn ray_step(across: vec2f) -> vec3f {
    return (view.unproject * vec4(across * view.depth.z, 1.0, 0.0)).xyz;
}

fn sky_at(across: vec2f) -> Scenery {
    let ray = normalize(ray_step(across));
    return Scenery(view.eye + point_at(across, 0.0) + ray * SKY_DISTANCE, -ray, SKY_DISTANCE, 1.0, view.sky_z, 0.0);
}

fn sample_sheet(sheet: texture_2d<f32>, filtering: sampler, uv: vec2f, bias: f32, frame: f32, inset: vec4f, grid: vec2f) -> vec4f {
    let scale = inset.zw / grid * exp2(bias);
    return textureSampleGrad(sheet, filtering, in_frame(fract(uv), frame, inset, grid), dpdx(uv) * scale, dpdy(uv) * scale);
}

@vertex
fn vertex(span: Span, @builtin(vertex_index) vertex_index: u32) -> Varyings {
    let corner = make_corner(span, vertex_index);
    return Varyings(
        corner.position,
        vec4(corner.uv, corner.edges),
        corner.color,
        corner.haze_and_soft,
        corner.position.xyw,
        corner.point,
        corner.normal,
        carried.v0, carried.v1, carried.v2, carried.v3, carried.v4, carried.v5,
        f32(instance_start(span) + PIXEL_INSTANCE_OFFSET),
    );
}

fn shade_pixel(in: Varyings) -> Fragment {
    let across = in.clip.xy / in.clip.z;
    let place = Place(across, vec2(1.0, sign(dpdy(across.y))) * 2.0 / view.size.xy, in.position.xy, in.position.z);
    let point = in.point.xyz / in.point.w;
    let scene = scenery_at(place);
    // Across a silhouette the scenery jumps, and what is sampled by it would blur to its mean.
    let jump = max(length(dpdx(scene.pos)), length(dpdy(scene.pos)));
    let pixel = Pixel(
        select(in.uv_and_edges.xy, fract(in.uv_and_edges.xy), TILED),
        (across * vec2(0.5, -0.5) + 0.5) * view.size.xy / view.scale_factor,
        select(view.eye + point, vec3(point.xy, 0.0), SCREEN),
        direction(in.normal, -view.forward),
        normalize(ray_step(across)),
        scene,
        Carried(in.carried0, in.carried1, in.carried2, in.carried3, in.carried4, in.carried5),
        u32(in.instance_data),
        place,
        select(0.0, log2(clamp(2.0 * scene.spacing / jump, 1e-4, 1.0)), scene.spacing > 0.0),
    );
    let color = saturate(procedural(pixel)) * in.color;
    return Fragment(finish(in.position, color, in.haze_and_soft, in.uv_and_edges.zw), select(in.position.z, pixel.scene.z, LAID_ON_GROUND));
}
