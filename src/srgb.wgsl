// The sRGB curve, which goes on past 1.

fn to_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(pow(light, vec3(1.0 / 2.4)) * 1.055 - 0.055, light * 12.92, light <= vec3(0.0031308));
}
