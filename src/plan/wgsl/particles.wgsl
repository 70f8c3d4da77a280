// From a span of spawns to the corners of its particles, as `evaluate::geometry` makes them.
// `Fields`, `is_finite` and `evaluate` are generated, and `corner_of` is the kind's own: it is given a column and a
// row. The entry points are in `plain.wgsl` or `procedural.wgsl`.

const LIFE_KEY = 0xFFFFFFu;
const BRIGHTEST = 1000.0;
const NEAREST = 0.01;

struct Call {
    // Where a frame starts within its cell of the sheet, and its size.
    inset: vec4f,
    grid: vec2f,
    instances: u32,
    spilled: u32,
    instance_len: u32,
    past: u32,
    cells: vec2u,
    states: u32,
    column_len: u32,
    // Where a mesh's corners start in the data.
    model: u32,
    // 0 under the layer of the effect that hazes the air.
    haze: f32,
    literals: array<vec4f, LITERAL_VECTORS>,
}

@group(0) @binding(1) var<uniform> call: Call;

struct Span {
    // The first age, its step, the least life and its spread.
    @location(0) times: vec4f,
    // The first index, the count, the seed and the instance's slot.
    @location(1) counts: vec4u,
    @location(2) origin_and_opacity: vec4f,
    @location(3) step: vec3f,
    // Where its attrs start, and what to add to an index to find its state.
    @location(4) places: vec2u,
}

struct Particle {
    age: f32,
    life: f32,
    index: f32,
    origin: vec3f,
    identity: u32,
    // Where its instance's data and past start in the data.
    instance_data: u32,
    past: u32,
    attrs: u32,
    state: u32,
}

struct Corner {
    position: vec4f,
    uv: vec2f,
    color: vec4f,
    haze_and_soft: vec4f,
    // Pixels to either side of a line.
    edges: vec2f,
    // From the eye, over w.
    point: vec4f,
    normal: vec3f,
}

// No array, since Mali refuses the GLSL that builds one in a fragment shader.
struct Carried {
    v0: vec4f,
    v1: vec4f,
    v2: vec4f,
    v3: vec4f,
    v4: vec4f,
    v5: vec4f,
}

// What `evaluate` leaves for the texture function.
var<private> carried: Carried;

fn nothing() -> Corner {
    return Corner(vec4(2.0, 2.0, 2.0, 1.0), vec2(0.0), vec4(0.0), vec4(0.0), vec2(0.0), vec4(0.0), vec3(0.0));
}

fn direction(v: vec3f, otherwise: vec3f) -> vec3f {
    let square = dot(v, v);
    return select(otherwise, v * inverseSqrt(square), square > 0.0);
}

fn direction2(v: vec2f, otherwise: vec2f) -> vec2f {
    return direction(vec3(v, 0.0), vec3(otherwise, 0.0)).xy;
}

fn left_of(v: vec2f) -> vec2f {
    return vec2(-v.y, v.x);
}

// The least clip-space w at which a line is still widened.
fn nearest_w() -> f32 {
    return select(NEAREST * length(vec3(view.clip[0].w, view.clip[1].w, view.clip[2].w)), 0.0, SCREEN);
}

fn relative(point: vec3f) -> vec3f {
    return select(point - view.eye, point, SCREEN);
}

fn project(point: vec3f) -> vec4f {
    if SCREEN {
        let across = point.xy * (view.scale_factor * 2.0 / view.size.xy) - 1.0;
        return vec4(across.x, -across.y, 0.5, 1.0);
    }
    let clip = view.clip * vec4(point, 1.0);
    return vec4(clip.xy, select(clip.z, dot(view.lifted_depth, vec4(point, 1.0)), ON_GROUND), clip.w);
}

// Multiplies an sRGB colour in linear light. The curve goes on past 1.
fn brighten(srgb: vec3f, glow: f32) -> vec3f {
    return to_srgb(to_linear(srgb) * clamp(glow, 0.0, BRIGHTEST));
}

fn hidden_by_haze(far: f32, height: f32) -> f32 {
    let haze = view.haze;
    let hidden = 1.0 - exp(max(far - haze.start, 0.0) * -haze.density / (1.0 + max(height - haze.floor, 0.0) * haze.thinning));
    return hidden * (hidden * haze.ease + 1.0 - haze.ease);
}

fn shade(position: vec4f, uv: vec2f, given: vec4f, point: vec3f, frame: f32, soft: f32, glow: f32) -> Corner {
    return shade_in(light_at(point), position, uv, given, point, frame, soft, glow);
}

fn shade_in(light: vec3f, position: vec4f, uv: vec2f, given: vec4f, point: vec3f, frame: f32, soft: f32, glow: f32) -> Corner {
    var color = vec4(saturate(given.rgb) * light, given.a);
    if GLOWS {
        color = vec4(brighten(color.rgb, glow), color.a);
    }
    var haze = vec3(0.0);
    if FOG {
        let far = length(point);
        let unfogged = (1.0 - saturate((far - view.fog.x) * view.fog.y)) * exp(-view.fog.z * far);
        let hidden = hidden_by_haze(far, point.y + view.eye.y) * select(call.haze, view.solid_haze, SOLID);
        let clear = unfogged * (1.0 - hidden);
        color *= select(vec4(1.0, 1.0, 1.0, clear), vec4(vec3(clear), 1.0), COVERS);
        haze = select(haze, mix(view.fog_color * (1.0 - unfogged), view.haze.color, hidden), COVERS);
    }
    let in_sheet = in_frame(uv, frame, call.inset, call.grid);
    let normal = select(-view.forward, vec3(0.0, 0.0, 1.0), SCREEN);
    return Corner(position, in_sheet, color, vec4(haze, soft), vec2(1.0), vec4(point, 1.0), normal);
}

fn in_frame(uv: vec2f, wanted: f32, inset: vec4f, grid: vec2f) -> vec2f {
    let frame = modulo(floor(wanted), grid.x * grid.y);
    let row = floor((frame + 0.5) / grid.x);
    return (vec2(frame - row * grid.x, row) + inset.xy + inset.zw * uv) / grid;
}

fn instance_start(span: Span) -> u32 {
    return call.instances + span.counts.w * call.instance_len;
}

fn make_corner(span: Span, vertex_index: u32) -> Corner {
    // A mesh's corners are one long row.
    let cells = select(select(vec2(1u), call.cells, SEGMENTED), vec2(call.cells.x * 3u - 1u, 0u), HAS_MODEL);
    let place = vertex_index / ((cells.x + 1u) * (cells.y + 1u));
    let index = span.counts.x + place;
    let identity = scramble(span.counts.z + index * GOLDEN);
    let age = max(span.times.x - span.times.y * f32(place), 0.0);
    let life = span.times.z + span.times.w * random(identity, LIFE_KEY);
    if place >= span.counts.y || age >= life {
        return nothing();
    }
    let origin = span.origin_and_opacity.xyz + span.step * f32(place);
    let instance_data = instance_start(span);
    let state = view.states + call.states + span.places.y + index;
    let fields = evaluate(Particle(age, life, f32(index & 0xFFFFFFu), origin, identity, instance_data, instance_data + call.past, span.places.x, state));
    if !is_finite(fields) {
        return nothing();
    }
    let corner = vec2(vertex_index, vertex_index / (cells.x + 1u)) % (cells + 1u);
    return corner_of(fields, vec2f(corner), span.origin_and_opacity.w);
}

fn finish(position: vec4f, textured: vec4f, haze_and_soft: vec4f, edges: vec2f) -> vec4f {
    var color = textured;
    if HAS_EDGES {
        color.a *= saturate(min(edges.x, edges.y));
    }
    let haze = select(vec3(0.0), haze_and_soft.rgb, FOG && COVERS);
    return output(color.rgb + haze, color.a * softness(position, haze_and_soft.a));
}
