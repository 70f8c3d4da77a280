// Fills the view with the image, cropping what does not fit.
fn shade(uv: vec2f) -> vec4f {
    let texels_per_pixel = abs(vec2(dpdx(uv.x), dpdy(uv.y))) * vec2f(textureDimensions(blit));
    let kept = min(texels_per_pixel.x, texels_per_pixel.y) / texels_per_pixel;
    return vec4(textureSample(blit, blit_sampler, (uv - 0.5) * kept + 0.5).rgb, 1.0);
}
