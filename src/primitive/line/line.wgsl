// The corners of a line, which is widened on the screen.

const SHARPEST_MITRE = 0.5;

fn to_pixels(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * view.size.xy / 2.0;
}

// The corner's x picks the end, and its y the side.
fn corner_of(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    let alphas = saturate(vec2(f.alpha, f.alpha_to)) * opacity;
    let first = relative(f.from_);
    let last = relative(f.to);
    let a = project(first);
    let b = project(last);
    let near = nearest_w();
    let cut = vec2(a.w, b.w) < vec2(near);
    let along = select(vec2(0.0, 1.0), vec2((near - a.w) / (b.w - a.w)), cut);
    let run = to_pixels(mix(a, b, along.y)) - to_pixels(mix(a, b, along.x));
    if max(alphas.x, alphas.y) <= 0.0 || max(a.w, b.w) <= near || dot(run, run) == 0.0 {
        return nothing();
    }

    let far_end = corner.x > 0.5;
    let t = select(along.x, along.y, far_end);
    let clip = mix(a, b, t);
    let centre = to_pixels(clip);
    let normal = left_of(normalize(run));
    var across = normal;
    if select(HAS_BEFORE, HAS_AFTER, far_end) {
        let neighbour = project(relative(select(f.before, f.after, far_end)));
        let onward = (to_pixels(neighbour) - centre) * (corner.x * 2.0 - 1.0);
        let mitre = direction2(normal + left_of(direction2(onward, vec2(0.0))), normal);
        across = select(normal, mitre / max(dot(mitre, normal), SHARPEST_MITRE), neighbour.w > near && !select(cut.x, cut.y, far_end));
    }
    let units = select(view.pixels_per_metre / mix(vec2(a.w), vec2(b.w), along), vec2(view.scale_factor), HAS_PIXELS || SCREEN);
    let widths = max(mix(vec2(f.width), vec2(f.width_to), along), vec2(0.0)) * units;
    let width = select(widths.x, widths.y, far_end);
    let dimming = 3.0 * saturate(1.0 - width) / (max(max(widths.x, widths.y), 1.0) + 2.0);
    let whole = max(width, 1.0) + 1.0;
    let position = vec4((centre + across * whole * (0.5 - corner.y)) / view.size.xy * 2.0, clip.z / clip.w, 1.0);
    let color = mix(vec4(f.color, alphas.x), vec4(f.color_to, alphas.y), t);
    var out = shade(position, vec2(t, corner.y), vec4(color.rgb, color.a * (1.0 - dimming)), mix(first, last, t), f.frame, f.soft, f.glow);
    out.point /= clip.w;
    out.edges = whole * vec2(corner.y, 1.0 - corner.y);
    return out;
}
