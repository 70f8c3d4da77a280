// A light: a rectangle over all that it may reach, as `Viewpoint::outline` finds it.

const STRONGEST = 1000.0;

fn corner_of(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    let strength = clamp(f.strength, 0.0, STRONGEST) * saturate(f.alpha) * opacity;
    let centre = relative(f.pos);
    let clip = project(centre);
    let rows = transpose(view.clip);
    let reach = vec3(length(rows[0].xyz), length(rows[1].xyz), length(rows[3].xyz)) * f.radius;
    let near = max(clip.w - reach.z, 1e-6);
    let far = clip.w + reach.z;
    let low = max(min((clip.xy - reach.xy) / near, (clip.xy - reach.xy) / far), vec2(-1.0));
    let high = min(max((clip.xy + reach.xy) / near, (clip.xy + reach.xy) / far), vec2(1.0));
    if strength <= 0.0 || f.radius <= 1e-3 || far <= 0.0 || any(low >= high) {
        return nothing();
    }
    carried.v0 = vec4(centre, f.radius);
    carried.v1 = vec4(to_linear(saturate(f.color)) * strength, indoors(f.pos));
    return shade(vec4(mix(low, high, corner), 0.5, 1.0), corner, vec4(1.0), centre, 0.0, 0.0, 1.0);
}
