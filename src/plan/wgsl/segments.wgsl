// What ribbons and grids share. `corner_function` and `CarriedToCorners` are generated.

struct Spot {
    // u, v and the corner's number.
    corner: vec3f,
    instance_data: u32,
    past: u32,
    attrs: u32,
    state: u32,
    carried: CarriedToCorners,
}

struct CornerFunction {
    pos: vec3f,
    color: vec4f,
    glow: f32,
    width: f32,
}

// What `evaluate` leaves for the corners.
var<private> spot: Spot;

fn begin_corners(p: Particle) {
    spot.instance_data = p.instance_data + CORNER_INSTANCE_OFFSET;
    spot.past = p.past;
    spot.attrs = p.attrs;
    spot.state = p.state;
}

fn corner_at(cell: vec2f) -> CornerFunction {
    let cells = vec2f(call.cells);
    spot.corner = vec3(divide(cell.x, cells.x), divide(cell.y, cells.y), cell.y * (cells.x + 1.0) + cell.x);
    return corner_function(spot);
}

fn is_finite_corner(at: CornerFunction) -> bool {
    let bits = max(bitcast<vec4u>(vec4(at.pos, at.glow + at.width)) & EXPONENT, bitcast<vec4u>(at.color) & EXPONENT);
    return all(bits < EXPONENT);
}

// A corner cannot drop the triangles that it shares, so it makes them transparent.
fn invalid() -> Corner {
    var out = nothing();
    out.color.a = -1e20;
    return out;
}

fn shade_corner(f: Fields, at: CornerFunction, position: vec4f, uv: vec2f, opacity: f32) -> Corner {
    let color = vec4(at.color.rgb, saturate(at.color.a) * saturate(f.alpha) * opacity);
    return shade(position, uv, color, relative(at.pos), f.frame, f.soft, at.glow);
}
