// A 2D game's map: tiles of 16 by 16 dots, each dot two pixels wide.

const GRASS = 0;
const WATER = 1;
const ROAD = 2;
const WOOD = 3;

fn tile_kind(tile: vec2f) -> i32 {
    let lie = noise(tile / 61.0 + vec2(0.31, 0.12));
    let road = tile - floor(tile / 34.0) * 34.0;
    if road.y == 0.0 || road.y == 33.0 || road.x == 4.0 {
        return ROAD;
    }
    if lie.r < 0.24 {
        return WATER;
    }
    return select(GRASS, WOOD, lie.r > 0.4 && lie.g * 0.7 + hash(tile) * 0.3 > 0.68);
}

// `spot` counts from the figure's feet, upwards.
fn sprite(spot: vec2f, behind: vec3f) -> vec3f {
    let aside = abs(spot.x);
    var color = behind * (1.0 - 0.3 * step(length(spot * vec2(0.17, 0.45)), 1.0));
    color = select(color, vec3(0.23, 0.2, 0.25), aside > 0.9 && aside < 3.0 && spot.y > 0.0 && spot.y < 4.0);
    color = select(color, vec3(0.76, 0.26, 0.23), spot.y > 3.0 && spot.y < 12.0 && aside < 5.8 - spot.y * 0.22);
    color = select(color, vec3(0.94, 0.77, 0.61), length(spot - vec2(0.0, 13.5)) < 3.2);
    return select(color, vec3(0.86, 0.74, 0.47), spot.y > 14.0 && aside < (19.5 - spot.y) * 1.5);
}

struct Flat {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// The map lies level at the figure's feet, and the figure stands upright on it.
fn depth_of_map(pixel: vec2f, is_figure: bool) -> f32 {
    let start = stage.unproject * vec4((pixel / stage.size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    let depths = (stage.feet - stage.eye - start.xyz).yz / stage.unproject[2].yz;
    return select(depths.x, max(depths.x, depths.y), is_figure);
}

@fragment
fn tiles(in: Sight) -> Flat {
    let pixel = in.position.xy / stage.scale_factor;
    let spot = floor((pixel + stage.scroll) / 2.0);
    let tile = floor(spot / 16.0);
    let within = spot - tile * 16.0 + 0.5;
    let kind = tile_kind(tile);
    let speck = hash(within + vec2(16.0 * floor(hash(tile) * 4.0), 0.0));
    let toward = select(vec2(0.0), sign(within - 8.0), abs(within - 8.0) > vec2(6.6 - speck));
    let edge = tile_kind(tile + toward) != kind;

    var color = vec3(0.38, 0.6, 0.29) * (1.0 + 0.12 * step(0.93, speck) - 0.1 * step(speck, 0.07));
    if kind == ROAD && !edge {
        color = vec3(0.74, 0.63, 0.45) * (1.0 - 0.1 * step(speck, 0.12));
    }
    if kind == WATER {
        let ripple = step(0.9, hash(vec2(floor((spot.x + floor(stage.time * 2.0)) / 4.0), spot.y)));
        color = select(vec3(0.24, 0.47, 0.72) + 0.08 * ripple, vec3(0.78, 0.72, 0.53), edge);
    }
    if kind == WOOD {
        color *= 1.0 - 0.25 * step(length((within - vec2(8.5, 13.5)) * vec2(0.16, 0.4)), 1.0);
        color = select(color, vec3(0.4, 0.27, 0.18), abs(within.x - 8.0) < 1.6 && within.y > 9.0 && within.y < 15.0);
        let leaves = vec3(0.17, 0.42, 0.23) * (0.85 + 0.2 * floor(2.6 - length(within - vec2(6.0, 4.0)) / 3.6 + speck * 0.7));
        color = select(color, leaves, length(within - vec2(8.0, 6.3)) + speck < 7.0);
    }
    let map = color;
    color = sprite((floor((pixel - stage.size / 2.0) / 2.0) + 0.5) * vec2(1.0, -1.0), color);
    return Flat(finish(color * (stage.ambient + stage.sun * 0.7)), depth_of_map(pixel, any(color != map)));
}
