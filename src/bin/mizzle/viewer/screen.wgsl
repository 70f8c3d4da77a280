fn shade(uv: vec2f) -> vec4f {
    let color = textureLoad(slide, vec2u(uv * vec2f(textureDimensions(slide))), 0).rgb;
    return vec4(select(color, to_srgb(color), LINEAR_CANVAS), 1.0);
}
