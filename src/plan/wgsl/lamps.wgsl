// The strongest few lights, as `view/lamps.rs` has them.

const BRIGHTNESS = 0.5;
const SPREAD = 16.0;

// `sided` is 1 for a surface, and 0 for what faces every way.
fn light_of(lamp: Lamp, point: vec3f, normal: vec3f, sided: f32) -> vec3f {
    let way = lamp.pos - point;
    let far = min(dot(way, way) / (lamp.radius * lamp.radius), 1.0);
    let facing = mix(1.0, max((dot(normal, direction(way, normal)) + 0.2) / 1.2, 0.0), sided);
    return lamp.color * (BRIGHTNESS * (1.0 - far) * (1.0 - far) / (1.0 + SPREAD * far) * facing);
}

fn lamplight(point: vec3f, normal: vec3f, sided: f32) -> vec3f {
    var light = vec3(0.0);
    // It is 0, and keeps the loop from depending on a uniform alone. See `world.wgsl`.
    let none = min(abs(point.x), 0.0);
    for (var place = 0; place < 8 && view.lamps[min(place, 7)].radius > none; place++) {
        light += light_of(view.lamps[place], point, normal, sided);
    }
    return light;
}

// What the colour of a particle is multiplied by. Light adds up as the squares of sRGB values, near enough.
fn light_at(point: vec3f) -> vec3f {
    if !LIT || SCREEN || FULL_SCREEN {
        return select(vec3(1.0), view.ambient, LIT);
    }
    return sqrt(view.ambient * view.ambient + lamplight(point, vec3(0.0, 1.0, 0.0), 0.0));
}
