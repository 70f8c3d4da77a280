// The corners of a grid.

// Along the parabola through the nearest three corners, so that the two sides of a seam agree.
fn tangent(corner: vec2f, way: vec2f) -> vec3f {
    let at = dot(corner, way);
    let last = dot(vec2f(call.cells), way);
    let first = clamp(at - 1.0, 0.0, max(last - 2.0, 0.0));
    var points: array<vec3f, 3>;
    for (var step = 0; step < 3; step++) {
        points[step] = corner_at(corner + way * (min(first + f32(step), last) - at)).pos;
    }
    let step = points[1] - points[0];
    return step + (points[2] - points[1] - step) * (at - first - 0.5) * f32(last > 1.0);
}

fn corner_of(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    if f.alpha * opacity <= 0.0 {
        return nothing();
    }
    let at = corner_at(corner);
    if !is_finite_corner(at) {
        return invalid();
    }
    let uv = mix(saturate(f.uv.xy), saturate(f.uv.zw), corner / vec2f(call.cells));
    var out = shade_corner(f, at, project(relative(at.pos)), uv, opacity);
    if NEEDS_NORMAL && !SCREEN {
        out.normal = direction(cross(tangent(corner, vec2(0.0, 1.0)), tangent(corner, vec2(1.0, 0.0))), vec3(0.0));
    }
    return out;
}
