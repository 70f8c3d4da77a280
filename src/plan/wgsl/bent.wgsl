// What bent lines and quads share. `bend` is generated.

struct Spot {
    // u, v and the corner's number.
    corner: vec3f,
    row: u32,
    past: u32,
    attrs: u32,
    state: u32,
    carried: array<vec4f, CARRIED_TO_CORNERS>,
}

struct Bend {
    pos: vec3f,
    color: vec4f,
    glow: f32,
    width: f32,
}

// What `evaluate` leaves for the corners.
var<private> spot: Spot;

fn begin_bending(p: Particle) {
    spot.row = p.row + BEND_ROW;
    spot.past = p.past;
    spot.attrs = p.attrs;
    spot.state = p.state;
}

fn bend_at(cell: vec2f) -> Bend {
    let cells = vec2f(call.cells);
    spot.corner = vec3(divide(cell.x, cells.x), divide(cell.y, cells.y), cell.y * (cells.x + 1.0) + cell.x);
    return bend(spot);
}

fn is_sound(at: Bend) -> bool {
    let bits = max(bitcast<vec4u>(vec4(at.pos, at.glow + at.width)) & EXPONENT, bitcast<vec4u>(at.color) & EXPONENT);
    return all(bits < EXPONENT);
}

// A corner cannot drop the triangles that it shares, so it makes them transparent.
fn spoilt() -> Corner {
    var out = nothing();
    out.color.a = -1e20;
    return out;
}

fn shade_bend(f: Fields, at: Bend, position: vec4f, uv: vec2f, opacity: f32) -> Corner {
    let color = vec4(at.color.rgb, saturate(at.color.a) * saturate(f.alpha) * opacity);
    return shade(position, uv, color, relative(at.pos), f.frame, f.soft, at.glow);
}
