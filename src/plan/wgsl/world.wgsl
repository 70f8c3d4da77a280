// The frame's data, the wind and the terrain, as `wind.rs` and `height_field.rs` read them.

const DATA_WIDTH = 2048u;
const WIND_CELLS_PER_SECOND = 16.0;
const NO_ROOF = -1e30;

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
    return select(height, 0.0, view.ground.stride == 0.0);
}

fn roof(x: f32, z: f32) -> f32 {
    let place = on_grid(view.cover, x, z) * view.cover.stride + select(0.0, 0.5, view.cover.stride == 1.0);
    if (view.cover.stride == 0.0) | any(place < vec2(0.0)) | any(place >= vec2f(textureDimensions(cover_heights))) {
        return NO_ROOF;
    }
    return textureLoad(cover_heights, vec2u(place), 0).r * view.cover.scale + view.cover.base;
}
