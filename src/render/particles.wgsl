// From a span of births to the corners of its particles, as `evaluate/geometry.rs` makes them.
// The generated `evaluate` gives each particle's fields.

const LIFE_KEY = 0xFFFFFFu;
const NEAREST = 0.01;
const SHARPEST_MITRE = 0.5;

struct Call {
    // Where a frame starts within its cell of the sheet, and its size.
    inset: vec4f,
    grid: vec2f,
    rows: u32,
    spilled: u32,
    unused: vec4u,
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
    @location(4) attrs: u32,
}

struct Particle {
    age: f32,
    life: f32,
    index: f32,
    origin: vec3f,
    identity: u32,
    slot: u32,
    attrs: u32,
}

// Laid out as in `primitive.rs`.
alias Fields = array<f32, 24>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) haze_and_soft: vec4f,
    // Pixels to either side of a line.
    @location(3) edges: vec2f,
}

fn nothing() -> Corner {
    return Corner(vec4(2.0, 2.0, 2.0, 1.0), vec2(0.0), vec4(0.0), vec4(0.0), vec2(0.0));
}

fn is_finite(f: Fields) -> bool {
    let sum = abs(vec4(f[0], f[1], f[2], f[3])) + abs(vec4(f[4], f[5], f[6], f[7])) + abs(vec4(f[8], f[9], f[10], f[11]))
        + abs(vec4(f[12], f[13], f[14], f[15])) + abs(vec4(f[16], f[17], f[18], f[19])) + abs(vec4(f[20], f[21], f[22], f[23]));
    return all(bitcast<vec4u>(sum) < vec4(0x7F800000u));
}

fn direction(v: vec3f, otherwise: vec3f) -> vec3f {
    let square = dot(v, v);
    return select(otherwise, v * inverseSqrt(square), square > 0.0);
}

fn direction2(v: vec2f, otherwise: vec2f) -> vec2f {
    return direction(vec3(v, 0.0), vec3(otherwise, 0.0)).xy;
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

fn shade(position: vec4f, uv: vec2f, given: vec4f, point: vec3f, f: Fields) -> Corner {
    var color = vec4(saturate(given.rgb) * select(vec3(1.0), view.ambient, LIT), given.a);
    var haze = vec3(0.0);
    if FOG {
        let far = length(point);
        let clear = (1.0 - saturate((far - view.fog.x) * view.fog.y)) * exp(-view.fog.z * far);
        color *= select(vec4(1.0, 1.0, 1.0, clear), vec4(vec3(clear), 1.0), COVERS);
        haze = select(haze, view.fog_color * (1.0 - clear), COVERS);
    }
    let frame = modulo(floor(f[23]), call.grid.x * call.grid.y);
    let row = floor((frame + 0.5) / call.grid.x);
    let in_sheet = (vec2(frame - row * call.grid.x, row) + call.inset.xy + call.inset.zw * uv) / call.grid;
    return Corner(position, in_sheet, color, vec4(haze, f[22]), vec2(1.0));
}

fn quad(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    let alpha = saturate(f[3]) * opacity;
    if alpha <= 0.0 {
        return nothing();
    }
    var right = view.right;
    var up = view.up;
    if SCREEN {
        right = vec3(1.0, 0.0, 0.0);
        up = vec3(0.0, -1.0, 0.0);
    } else if UPRIGHT {
        right = direction(vec3(right.x, 0.0, right.z), vec3(1.0, 0.0, 0.0));
        up = vec3(0.0, 1.0, 0.0);
    } else if ON_GROUND {
        right = vec3(1.0, 0.0, 0.0);
        up = vec3(0.0, 0.0, -1.0);
    } else if HAS_NORMAL {
        let normal = direction(vec3(f[10], f[11], f[12]), vec3(0.0, 0.0, 1.0));
        right = direction(vec3(normal.z, 0.0, -normal.x), vec3(1.0, 0.0, 0.0));
        up = cross(normal, right);
    }
    if HAS_UP {
        let wanted = vec3(f[13], f[14], f[15]);
        let turn = direction2(vec2(dot(wanted, right), dot(wanted, up)), vec2(0.0, 1.0));
        let turned = right * turn.y - up * turn.x;
        up = right * turn.x + up * turn.y;
        right = turned;
    }
    let angle = one_turn(f[9]);
    let reach = (corner - vec2(f[16], f[17])) * vec2(f[7], f[8]);
    let offset = right * (cos(angle) * reach.x + sin(angle) * reach.y) + up * (sin(angle) * reach.x - cos(angle) * reach.y);
    let pos = relative(vec3(f[4], f[5], f[6]));
    let uv = mix(saturate(vec2(f[18], f[19])), saturate(vec2(f[20], f[21])), corner);
    return shade(project(pos + offset), uv, vec4(f[0], f[1], f[2], alpha), pos, f);
}

fn to_pixels(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * view.size.xy / 2.0;
}

fn left_of(v: vec2f) -> vec2f {
    return vec2(-v.y, v.x);
}

// The corner's x picks the end, and its y the side.
fn line(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    let alphas = saturate(vec2(f[3], f[15])) * opacity;
    let first = relative(vec3(f[4], f[5], f[6]));
    let last = relative(vec3(f[7], f[8], f[9]));
    let a = project(first);
    let b = project(last);
    let near = select(NEAREST * length(vec3(view.clip[0].w, view.clip[1].w, view.clip[2].w)), 0.0, SCREEN);
    let cut = vec2(a.w, b.w) < vec2(near);
    let along = select(vec2(0.0, 1.0), vec2((near - a.w) / (b.w - a.w)), cut);
    let run = to_pixels(mix(a, b, along.y)) - to_pixels(mix(a, b, along.x));
    if max(alphas.x, alphas.y) <= 0.0 || max(a.w, b.w) <= near || dot(run, run) == 0.0 {
        return nothing();
    }

    let far_end = corner.x > 0.5;
    let t = select(along.x, along.y, far_end);
    let clip = mix(a, b, t);
    let centre = to_pixels(clip);
    let normal = left_of(normalize(run));
    var across = normal;
    if select(HAS_BEFORE, HAS_AFTER, far_end) {
        let neighbour = project(relative(select(vec3(f[16], f[17], f[18]), vec3(f[19], f[20], f[21]), far_end)));
        let onward = (to_pixels(neighbour) - centre) * (corner.x * 2.0 - 1.0);
        let mitre = direction2(normal + left_of(direction2(onward, vec2(0.0))), normal);
        across = select(normal, mitre / max(dot(mitre, normal), SHARPEST_MITRE), neighbour.w > near && !select(cut.x, cut.y, far_end));
    }
    let units = select(view.pixels_per_metre / mix(vec2(a.w), vec2(b.w), along), vec2(view.scale_factor), PIXELS || SCREEN);
    let widths = max(mix(vec2(f[10]), vec2(f[11]), along), vec2(0.0)) * units;
    let width = select(widths.x, widths.y, far_end);
    let dimming = 3.0 * saturate(1.0 - width) / (max(max(widths.x, widths.y), 1.0) + 2.0);
    let whole = max(width, 1.0) + 1.0;
    let position = vec4((centre + across * whole * (0.5 - corner.y)) / view.size.xy * 2.0, clip.z / clip.w, 1.0);
    let color = mix(vec4(f[0], f[1], f[2], alphas.x), vec4(f[12], f[13], f[14], alphas.y), t);
    var out = shade(position, vec2(t, corner.y), vec4(color.rgb, color.a * (1.0 - dimming)), mix(first, last, t), f);
    out.edges = whole * vec2(corner.y, 1.0 - corner.y);
    return out;
}

@vertex
fn vertex(span: Span, @builtin(vertex_index) vertex_index: u32) -> Corner {
    let place = vertex_index / 4u;
    let index = span.counts.x + place;
    let identity = scramble(span.counts.z + index * GOLDEN);
    let age = max(span.times.x - span.times.y * f32(place), 0.0);
    let life = span.times.z + span.times.w * random(identity, LIFE_KEY);
    if place >= span.counts.y || age >= life {
        return nothing();
    }
    let origin = span.origin_and_opacity.xyz + span.step * f32(place);
    let fields = evaluate(Particle(age, life, f32(index & 0xFFFFFFu), origin, identity, span.counts.w, span.attrs));
    if !is_finite(fields) {
        return nothing();
    }
    let corner = vec2f(vec2(vertex_index, vertex_index >> 1u) & vec2(1u));
    if LINE {
        return line(fields, corner, span.origin_and_opacity.w);
    }
    return quad(fields, corner, span.origin_and_opacity.w);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    var color = in.color;
    if TEXTURED {
        color *= textureSample(picture, picture_sampler, in.uv);
    }
    if LINE {
        color.a *= saturate(min(in.edges.x, in.edges.y));
    }
    let haze = select(vec3(0.0), in.haze_and_soft.rgb, FOG && COVERS);
    return output(color.rgb + haze, color.a * softness(in.position, in.haze_and_soft.a));
}
