// The sky, the ground and what stands on it. The places are those of `meadow.rs`.

const PAVILION = vec2(-4.5, -4.0);
const TREE = vec2(4.6, -5.5);
const LAMP = vec3(-4.5, 2.1, -4.0);
const LAMPLIGHT = vec3(1.0, 0.68, 0.34);
const TO_SUN = vec3(-0.55, 0.66, 0.51);
const TO_MOON = vec3(0.16, 0.37, -0.915);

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

fn lit(albedo: vec3f, at: vec3f, normal: vec3f, sunlit: f32, open: f32) -> vec3f {
    let to_lamp = LAMP - at;
    let square = dot(to_lamp, to_lamp);
    let lamp = stage.lamp * stage.furnished * saturate(dot(normal, to_lamp) * inverseSqrt(square) * 0.8 + 0.2) * 6.0 / (square + 3.5);
    let sky = stage.ambient * (0.8 + 0.2 * normal.y) * (0.8 + 0.2 * open);
    return albedo * (sky + stage.sun * saturate(dot(normal, TO_SUN)) * sunlit * 1.25 + LAMPLIGHT * lamp);
}

fn fogged(color: vec3f, at: vec3f) -> vec4f {
    return finish(mix(stage.horizon, color, exp(-stage.fog_density * distance(at, stage.eye))));
}

@fragment
fn thing(in: Point) -> @location(0) vec4f {
    let open = 1.0 - beneath(in.at, vec3(0.0, 1.0, 0.0), 0.3);
    let settled = ease(0.25, 0.6, in.normal.y * stage.snow * open) * f32(in.paint.w != FIGURE);
    let albedo = mix(in.paint.rgb * (1.0 - 0.16 * stage.wetness * open), SNOW, settled);
    let color = lit(albedo, in.at, in.normal, 1.0 - beneath(in.at, TO_SUN, 0.15), open);
    return fogged(mix(color, in.paint.rgb, f32(in.paint.w == GLOWING) * (0.3 + 0.7 * stage.lamp)), in.at);
}

@fragment
fn ground(in: Point) -> @location(0) vec4f {
    let at = in.at;
    let normal = normalize(in.normal);
    let ray = at - stage.eye;
    let broad = noise(at.xz / 47.0);
    // Fine grain would only shimmer in the distance.
    let fine = mix(vec4(0.5), noise(at.xz / 5.3), ease(0.35, 0.05, fwidth(at.x) + fwidth(at.z)));

    var albedo = mix(vec3(0.31, 0.50, 0.24), vec3(0.53, 0.66, 0.30), broad.r * 0.55 + broad.b * 0.3 + fine.g * 0.15);
    albedo = mix(albedo, vec3(0.52, 0.47, 0.41), ease(0.85, 0.65, normal.y));
    let aside = abs(at.x - 1.6 * sin(at.z * 0.22)) + (fine.r - 0.5) * 0.5 + (fine.b - 0.5) * 0.2;
    let path = ease(1.0, 0.8, aside) * stage.furnished;
    albedo = mix(albedo, vec3(0.68, 0.58, 0.43), path) * (0.93 + 0.14 * fine.a);

    let open = 1.0 - beneath(at, vec3(0.0, 1.0, 0.0), 0.3);
    let wet = stage.wetness * open;
    let settled = ease(0.0, 0.3, stage.snow * open * 1.5 - broad.b * 0.45 - fine.g * 0.3 - path * 0.22);
    albedo = mix(albedo * (1.0 - wet * (0.18 + 0.14 * path)), SNOW * (0.93 + 0.07 * fine.r), settled);

    let behind = at.xz - stage.feet.xz;
    let shadow = -TO_SUN.xz / TO_SUN.y * 1.55;
    let by_figure = ease(0.36, 0.16, distance(behind, shadow * saturate(dot(behind, shadow) / dot(shadow, shadow))));
    let dappled = at + vec3(fine.r - 0.5, 0.0, fine.g - 0.5) * ease(-1.0, 3.0, at.x);
    let sunlit = 1.0 - max(beneath(dappled, TO_SUN, 0.15), by_figure);
    var color = lit(albedo, at, normal, sunlit, open) * (1.0 - 0.25 * ease(0.55, 0.1, length(behind)));

    let puddle = ease(0.0, 0.06, wet * (0.2 + 0.27 * path) - broad.a * 0.75 - fine.r * 0.25) * ease(0.985, 0.997, normal.y);
    let glance = 1.0 - saturate(-dot(normalize(ray), normal));
    let mirrored = mix(stage.clouds, stage.horizon, glance) * 1.08;
    color = mix(color, mirrored, (puddle * (0.4 + 0.5 * glance) + wet * 0.14 * glance * glance) * (1.0 - settled));
    return fogged(color, at);
}

@fragment
fn sky(in: Backdrop) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    let up = max(ray.y, 0.0);
    var color = mix(stage.zenith, stage.horizon, exp(-up * 4.2));

    if stage.stars > 0.0 {
        let chart = ray.xz / (1.0 + up) * 190.0;
        let brightness = hash(floor(chart));
        let star = ease(0.42, 0.0, length(fract(chart) - 0.5)) * ease(0.982, 1.0, brightness) * ease(0.02, 0.25, up);
        let from_moon = distance(ray, TO_MOON);
        let moon = ease(0.021, 0.019, from_moon) + 0.16 * exp(-from_moon * 11.0);
        color += vec3(0.9, 0.93, 1.0) * (star + moon * stage.stars) * stage.stars;
    }

    let overhead = ray.xz / (up + 0.16) * 0.085 + vec2(stage.time * 0.002, 0.3);
    let billows = dot(noise(overhead), vec4(0.45, 0.28, 0.17, 0.1));
    let cloud = ease(0.56 - 0.3 * stage.overcast, 0.76, billows) * ease(0.02, 0.2, up);
    color = mix(color, stage.clouds * (1.0 + 0.25 * stage.overcast), cloud * 0.85);

    let around = normalize(ray.xz + 1e-6);
    let ridges = vec2(dot(noise(around * 0.3), vec4(0.55, 0.27, 0.12, 0.06)), dot(noise(around * 0.22 + 0.5), vec4(0.6, 0.25, 0.1, 0.05)));
    let seen = exp(-stage.fog_density * vec2(95.0, 60.0));
    let rock = mix(stage.ambient * vec3(0.45, 0.6, 0.72), stage.ambient, stage.snow * 0.6);
    color = mix(color, mix(stage.horizon, rock, seen.x * 0.5 * ease(-0.03, 0.1, up)), ease(0.001, -0.001, up - ridges.x * 0.22 + 0.015) * ease(0.0, 0.1, seen.x));
    color = mix(color, mix(stage.horizon, rock, seen.y * 0.75 * ease(-0.03, 0.06, up)), ease(0.001, -0.001, up - ridges.y * 0.13 + 0.012) * ease(0.0, 0.1, seen.y));
    // A little grain hides the steps of a dark gradient.
    return finish(color + (hash(in.position.xy) - 0.5) / 255.0);
}
