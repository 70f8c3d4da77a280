// The scene colour, which is encoded as the target is. It is filtered by hand, since not every format can be.

@group(3) @binding(0) var scene_color_texture: texture_2d<f32>;

// `offset` is in logical pixels, with y down.
fn scene_color(p: Pixel, offset: vec2f) -> vec4f {
    let edge = 1.0 - 1.0 / view.size.xy;
    let wanted = clamp(p.place.across + offset * vec2(2.0, -2.0) * view.scale_factor / view.size.xy, -edge, edge);
    let moved = max(p.place.texel - 0.5 + (wanted - p.place.across) / p.place.per_texel, vec2(0.0));
    // What stands in front of a primitive cannot be seen through it.
    let last = textureDimensions(scene_color_texture) - 1u;
    let is_blocked = IS_AMONG_SCENERY && (is_hidden(min(vec2u(moved), last), p.place.z) || is_hidden(min(vec2u(moved) + 1u, last), p.place.z));
    let at = select(moved, p.place.texel - 0.5, is_blocked);
    let low = vec2u(at);
    let high = min(low + 1u, last);
    let first = mix(textureLoad(scene_color_texture, low, 0), textureLoad(scene_color_texture, vec2(high.x, low.y), 0), fract(at.x));
    let second = mix(textureLoad(scene_color_texture, vec2(low.x, high.y), 0), textureLoad(scene_color_texture, high, 0), fract(at.x));
    var rgb = max(mix(first, second, fract(at.y)).rgb, vec3(0.0));
    if LINEAR_TARGET {
        rgb = to_srgb(rgb);
    }
    return vec4(rgb, 1.0);
}
