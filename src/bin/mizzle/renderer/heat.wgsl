// Lets a little of the scenery through, to find one's way by.
const VEIL = 0.93;

fn shade(uv: vec2f) -> vec4f {
    let layers = round(textureLoad(blit, vec2u(uv * vec2f(textureDimensions(blit))), 0).r * 255.0);
    let doublings = min(log2(max(layers, 1.0)), 6.0);
    var heat = HEAT;
    let color = mix(heat[u32(doublings)], heat[u32(ceil(doublings))], fract(doublings));
    return vec4(color * min(layers, 1.0), VEIL);
}
