// The ground and what stands on it. The places are those of `meadow.rs`.

const PAVILION = vec2(-4.5, -4.0);
const TREE = vec2(4.6, -5.5);
const LAMP = vec3(-4.5, 2.1, -4.0);
const LAMPLIGHT = vec3(1.0, 0.68, 0.34);

const GLOWING = 1.0;
const FIGURE = 2.0;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) at: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat, either) paint: vec4f,
}

@vertex
fn solid(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) paint: vec4f) -> Point {
    var out = Point(vec4(0.0), position, normal, paint);
    if paint.w == FIGURE {
        let c = cos(stage.heading);
        let s = sin(stage.heading);
        let turn = mat3x3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
        out.at = turn * position + stage.feet;
        out.normal = turn * normal;
    }
    out.position = stage.clip * vec4(out.at, 1.0);
    return out;
}

// 1 beneath the roof or the crown, seen along `toward`.
fn beneath(at: vec3f, toward: vec3f, blur: f32) -> f32 {
    let slope = toward.xz / toward.y;
    let roof = abs(at.xz + slope * (2.7 - at.y) - PAVILION);
    let crown = length(at.xz + slope * (3.7 - at.y) - TREE);
    let by_roof = ease(2.55 + blur, 2.55 - blur, max(roof.x, roof.y)) * step(at.y, 2.65);
    return max(by_roof, ease(2.2 + blur * 2.0, 2.2 - blur * 2.0, crown) * ease(3.2, 2.4, at.y)) * stage.furnished;
}

// 1 in the figure's shadow.
fn by_figure(at: vec3f) -> f32 {
    let behind = at.xz - stage.feet.xz;
    let shadow = -stage.to_sun.xz / stage.to_sun.y * 1.55;
    return ease(0.36, 0.16, distance(behind, shadow * saturate(dot(behind, shadow) / dot(shadow, shadow))));
}

fn lit(albedo: vec3f, at: vec3f, normal: vec3f, sunlit: f32, open: f32) -> vec3f {
    let to_lamp = LAMP - at;
    let square = dot(to_lamp, to_lamp);
    let lamp = stage.lamp * stage.furnished * saturate(dot(normal, to_lamp) * inverseSqrt(square) * 0.8 + 0.2) * 6.0 / (square + 3.5);
    let sky = stage.ambient * (0.8 + 0.2 * normal.y) * (0.8 + 0.2 * open);
    return albedo * (sky + stage.sun * saturate(dot(normal, stage.to_sun)) * sunlit * 1.25 + LAMPLIGHT * lamp);
}

fn fogged(color: vec3f, at: vec3f) -> vec4f {
    return finish(mix(stage.horizon, color, exp(-stage.fog_density * distance(at, stage.eye))));
}

@fragment
fn thing(in: Point) -> @location(0) vec4f {
    let open = 1.0 - beneath(in.at, vec3(0.0, 1.0, 0.0), 0.3);
    let color = lit(in.paint.rgb, in.at, in.normal, 1.0 - beneath(in.at, stage.to_sun, 0.15), open);
    return fogged(mix(color, in.paint.rgb, f32(in.paint.w == GLOWING) * (0.3 + 0.7 * stage.lamp)), in.at);
}

@fragment
fn ground(in: Point) -> @location(0) vec4f {
    let at = in.at;
    let normal = normalize(in.normal);
    let broad = noise(at.xz / 47.0);
    // Fine grain would only shimmer in the distance.
    let fine = mix(vec4(0.5), noise(at.xz / 5.3), ease(0.35, 0.05, fwidth(at.x) + fwidth(at.z)));

    var albedo = mix(vec3(0.31, 0.50, 0.24), vec3(0.53, 0.66, 0.30), broad.r * 0.55 + broad.b * 0.3 + fine.g * 0.15);
    albedo = mix(albedo, vec3(0.52, 0.47, 0.41), ease(0.85, 0.65, normal.y));
    let aside = abs(at.x - 1.6 * sin(at.z * 0.22)) + (fine.r - 0.5) * 0.5 + (fine.b - 0.5) * 0.2;
    let path = ease(1.0, 0.8, aside) * stage.furnished;
    albedo = mix(albedo, vec3(0.68, 0.58, 0.43), path) * (0.93 + 0.14 * fine.a);

    let open = 1.0 - beneath(at, vec3(0.0, 1.0, 0.0), 0.3);

    let behind = at.xz - stage.feet.xz;
    let dappled = at + vec3(fine.r - 0.5, 0.0, fine.g - 0.5) * ease(-1.0, 3.0, at.x);
    let sunlit = 1.0 - max(beneath(dappled, stage.to_sun, 0.15), by_figure(at));
    return fogged(lit(albedo, at, normal, sunlit, open) * (1.0 - 0.25 * ease(0.55, 0.1, length(behind))), at);
}
