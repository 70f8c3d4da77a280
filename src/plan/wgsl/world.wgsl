// The frame's data, the wind and the terrain, as `wind.rs` and `terrain.rs` read them.
// What it asks about triangles is in `clipmap.wgsl` or `no_clipmap.wgsl`.

const DATA_WIDTH = 2048u;
const WIND_CELLS_PER_SECOND = 16.0;
const NOTHING = -1e9;
const TOLERANCE = 0.1875;
const ROOF_REACH = 1.5;

@group(0) @binding(2) var data: texture_2d<f32>;
@group(0) @binding(3) var ground_heights: texture_2d<f32>;
@group(0) @binding(4) var cover_heights: texture_2d<f32>;

fn texel(at: u32) -> vec4f {
    return textureLoad(data, vec2(at % DATA_WIDTH, at / DATA_WIDTH), 0);
}

fn number(at: u32) -> f32 {
    return texel(at / 4u)[at % 4u];
}

fn drift(seconds_ago: f32) -> vec3f {
    let place = seconds_ago * WIND_CELLS_PER_SECOND + view.drift_ahead;
    let cell = clamp(floor(place), 0.0, f32(view.drift_len) - 1.0);
    let at = view.drift_start + 2u * u32(cell);
    return texel(at).xyz + texel(at + 1u).xyz * (place - cell);
}

fn exists(height: f32) -> bool {
    return height > NOTHING / 2.0;
}

fn on_grid(surface: Surface, x: f32, z: f32) -> vec2f {
    return surface.to_grid.xy * (x - surface.corner.x) + surface.to_grid.zw * (z - surface.corner.y);
}

// Nothing here branches on a uniform alone: Mesa's software adapter would recompile the shader at every draw.
fn ground(x: f32, z: f32) -> f32 {
    let grid = on_grid(view.ground, x, z);
    let cell = clamp(floor(grid), vec2(0.0), max(view.ground.cells - 1.0, vec2(0.0)));
    let within = saturate(grid - cell);
    let low = vec2u(cell * view.ground.stride);
    let high = min(low + 1u, textureDimensions(ground_heights) - 1u);
    let first = vec2(textureLoad(ground_heights, low, 0).r, textureLoad(ground_heights, vec2(low.x, high.y), 0).r);
    let second = vec2(textureLoad(ground_heights, vec2(high.x, low.y), 0).r, textureLoad(ground_heights, high, 0).r);
    let rows = first + (second - first) * within.x;
    let height = (rows.x + (rows.y - rows.x) * within.y) * view.ground.scale + view.ground.base;
    let lowest = lowest_triangle(vec2(x, z));
    return select(select(view.bare_ground, lowest, exists(lowest)), height, HAS_FIELDS & (view.ground.stride != 0.0));
}

fn field_roof(spot: vec2f) -> f32 {
    let place = on_grid(view.cover, spot.x, spot.y) * view.cover.stride + select(0.0, 0.5, view.cover.stride == 1.0);
    if !HAS_FIELDS | (view.cover.stride == 0.0) | any(place < vec2(0.0)) | any(place >= vec2f(textureDimensions(cover_heights))) {
        return NOTHING;
    }
    return textureLoad(cover_heights, vec2u(place), 0).r * view.cover.scale + view.cover.base;
}

fn roof(x: f32, z: f32) -> f32 {
    return max(field_roof(vec2(x, z)), highest_triangle(vec2(x, z)));
}

fn surface_below(point: vec3f) -> f32 {
    let lowest = ground(point.x, point.z);
    let fields = vec2(lowest, max(field_roof(point.xz), lowest));
    let under = select(vec2(NOTHING), fields, fields <= vec2(point.y + TOLERANCE));
    let highest = max(triangle_under(point), max(under.x, under.y));
    return select(lowest, highest, exists(highest));
}

fn indoors(point: vec3f) -> f32 {
    let by_triangles = enclosed_by_triangles(point);
    let over = field_roof(point.xz);
    if over <= point.y + TOLERANCE {
        return by_triangles;
    }
    let aside = vec2(ROOF_REACH, 0.0);
    let around = vec4(field_roof(point.xz + aside), field_roof(point.xz - aside), field_roof(point.xz + aside.yx), field_roof(point.xz - aside.yx));
    let share = dot(vec4f(around > vec4(point.y + TOLERANCE)), vec4(0.25));
    let by_roof = 0.2 + 0.8 * smoothstep(0.25, 0.85, share);
    return max(by_triangles, select(0.0, by_roof, over > ground(point.x, point.z) + TOLERANCE));
}

// As `zone.rs` has it.
fn in_zone(spot: vec2f, slot: f32) -> f32 {
    var weight = 1.0;
    var at = view.zones + 1u;
    for (var own = 2.0; own < texel(view.zones).x + 2.0; own += 1.0) {
        let circle = texel(at);
        let more = texel(at + 1u);
        let local = spot - circle.xy;
        var distance = length(local) - circle.z;
        var nearest = 1e30;
        var is_inside = false;
        for (var edge = 0u; edge < select(0u, u32(more.y), distance < 0.0); edge += 1u) {
            let ends = texel(at + 2u + edge);
            let way = ends.zw - ends.xy;
            let offset = local - ends.xy;
            let gap = offset - way * saturate(dot(offset, way) / max(dot(way, way), 1e-12));
            nearest = min(nearest, dot(gap, gap));
            let is_left = way.x * offset.y - way.y * offset.x > 0.0;
            is_inside = is_inside != (((ends.y > local.y) != (ends.w > local.y)) & (is_left == (way.y > 0.0)));
        }
        distance = select(distance, select(1.0, -sqrt(nearest), is_inside), more.y > 0.0);
        let share = smoothstep(0.0, 1.0, -distance / circle.w) * more.x;
        weight *= select(select(1.0, share, own == slot), 1.0 - share, (own > slot) & (slot > 0.0));
        at += 2u + u32(more.y);
    }
    return weight;
}
