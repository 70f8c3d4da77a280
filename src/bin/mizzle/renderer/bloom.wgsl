
// How much of each level is added to the next larger one.
const SPREAD = 0.55;
// One pixel may not light the whole view.
const BRIGHTEST = 8.0;

// Of the light above `least`.
fn blurred(uv: vec2f, least: f32) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(blit));
    var sum = vec3(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let aside = vec2(f32(tap & 1) * 2.0 - 1.0, f32(tap & 2) - 1.0) * 0.9;
        sum += clamp(textureSample(blit, blit_sampler, uv + aside * texel).rgb - least, vec3(0.0), vec3(BRIGHTEST));
    }
    return sum / 4.0;
}
