// The host's triangles, as `scenery/clipmap.rs` and `scenery/column.rs` read them.

const TILE_SIDE = 16u;

@group(0) @binding(5) var clipmap: texture_2d<f32>;

// The four columns around a spot.
struct Patch {
    level: u32,
    nearest: vec2u,
    other: vec2u,
    towards: vec2f,
    edge: f32,
    is_empty: bool,
}

fn place_in(window: Window, spot: vec2f) -> vec2f {
    return (spot - window.corner) * window.per_metre;
}

fn holds(window: Window, spot: vec2f) -> u32 {
    let place = place_in(window, spot);
    return u32(all(place >= vec2(0.0)) & all(place <= window.last));
}

fn patch_at(spot: vec2f) -> Patch {
    let holders = holds(view.windows[0], spot) + 2u * holds(view.windows[1], spot) + 4u * holds(view.windows[2], spot);
    let level = u32((holders & 1u) == 0u) + u32((holders & 3u) == 0u) + u32(holders == 0u);
    let window = view.windows[level];
    let place = max(min(place_in(window, spot), window.last), vec2(0.0)) + window.start;
    let nearest = floor(place + 0.5);
    let offset = place - nearest;
    return Patch(level, vec2u(nearest), vec2u(nearest + sign(offset)), abs(offset), window.edge, window.last.x < 0.0);
}

// The first half is the lowest floor, the highest, the water and the enclosures. The second is the floors between.
fn column(level: u32, cell: vec2u, half: u32) -> vec4f {
    let tile = cell / TILE_SIDE % TILE_SIDE;
    let within = cell % TILE_SIDE;
    return textureLoad(clipmap, vec2(2u * (within.y * TILE_SIDE + within.x) + half, (level * TILE_SIDE + tile.y) * TILE_SIDE + tile.x), 0);
}

// One in each row.
fn columns(around: Patch, half: u32) -> mat4x4f {
    return transpose(mat4x4f(
        column(around.level, around.nearest, half),
        column(around.level, vec2(around.other.x, around.nearest.y), half),
        column(around.level, vec2(around.nearest.x, around.other.y), half),
        column(around.level, around.other, half),
    ));
}

fn blend(around: Patch, heights: vec4f) -> f32 {
    let rises = heights.yzw - heights.x;
    let along = around.towards;
    let weights = vec3(along.x * (1.0 - along.y), (1.0 - along.x) * along.y, along.x * along.y);
    let height = heights.x + dot(select(vec3(0.0), rises, abs(rises) <= around.edge * vec3(1.0, 1.0, 2.0)), weights);
    return select(NOTHING, height + view.scenery_base, exists(height) & !around.is_empty);
}

fn lowest_triangle(spot: vec2f) -> f32 {
    let around = patch_at(spot);
    return blend(around, columns(around, 0u)[0]);
}

fn highest_triangle(spot: vec2f) -> f32 {
    let around = patch_at(spot);
    let heights = columns(around, 0u);
    return blend(around, max(heights[1], heights[2]));
}

fn water_level(x: f32, z: f32) -> f32 {
    let around = patch_at(vec2(x, z));
    return blend(around, columns(around, 0u)[2]);
}

fn unless_above(floors: vec4f, height: f32) -> vec4f {
    return select(vec4(NOTHING), floors, floors <= vec4(height));
}

fn triangle_under(point: vec3f) -> f32 {
    let around = patch_at(point.xz);
    let height = point.y - view.scenery_base + around.edge;
    let ends = columns(around, 0u);
    let between = columns(around, 1u);
    let lower = max(unless_above(ends[0], height), max(unless_above(between[0], height), unless_above(between[1], height)));
    let upper = max(unless_above(ends[1], height), max(unless_above(between[2], height), unless_above(between[3], height)));
    return blend(around, max(lower, upper));
}

fn enclosed_by_triangles(point: vec3f) -> f32 {
    let around = patch_at(point.xz);
    let height = point.y - view.scenery_base + around.edge;
    let ends = column(around.level, around.nearest, 0u);
    let floors_under = f32(ends.x <= height) + dot(vec4f(column(around.level, around.nearest, 1u) <= vec4(height)), vec4(1.0));
    let enclosure = f32((u32(ends.w) >> (4u * u32(floors_under))) & 15u) / 15.0;
    return select(enclosure, 0.0, (ends.y <= height) | around.is_empty);
}
