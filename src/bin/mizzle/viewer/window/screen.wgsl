// A chequer shows wherever the canvas is transparent.
fn shade(uv: vec2f) -> vec4f {
    let pixel = vec2u(uv * vec2f(textureDimensions(blit)));
    let texel = textureLoad(blit, pixel, 0);
    let square = vec3(select(0.2, 0.26, ((pixel.x ^ pixel.y) & 16u) == 0u));
    let color = texel.rgb + select(square, to_linear(square), LINEAR_CANVAS) * (1.0 - texel.a);
    return vec4(select(color, to_srgb(color), LINEAR_CANVAS), 1.0);
}
