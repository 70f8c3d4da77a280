// The corners of a ribbon, as `ribbon.rs` makes them.

const SHARPEST_JOINT = 0.8;
const CLOSED = 0.01;
const LEAST_ROOM = 4.0;

// Which way a segment runs on the screen, even if it passes behind the camera. It is zero where it has no length.
fn heading(start: vec3f, end: vec3f) -> vec2f {
    let clip = project(relative(start));
    let step = select(view.clip * vec4(end - start, 0.0), vec4((end - start).xy * vec2(1.0, -1.0) / view.size.xy, 0.0, 0.0), SCREEN);
    return direction2((step.xy * clip.w - clip.xy * step.w) * view.size.xy, vec2(0.0));
}

// Pixels to the left and to the right of a joint. Past the centre of its turn, the inner edge would fold over itself.
fn room_inside(before: vec4f, at: vec4f, after: vec4f, into: vec2f, onward: vec2f) -> vec2f {
    let turn = dot(left_of(into), onward);
    let middle = at.xy / at.w;
    let span = length((before.xy / before.w - middle) * view.size.xy) + length((after.xy / after.w - middle) * view.size.xy);
    let radius = max(span * (1.0 + dot(into, onward)) / (8.0 * abs(turn)), LEAST_ROOM);
    let has_room = abs(turn) < 1e-4 || min(before.w, min(at.w, after.w)) <= 0.0;
    return select(select(vec2(1e9, radius), vec2(radius, 1e9), turn > 0.0), vec2(1e9), has_room);
}

fn point_of(column: f32) -> vec3f {
    return corner_at(vec2(column, 0.0)).pos;
}

fn corner_of(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    if f.alpha * opacity <= 0.0 {
        return nothing();
    }
    let last = f32(call.cells.x);
    let at = corner_at(vec2(corner.x, 0.0));
    if !is_finite_corner(at) {
        return invalid();
    }
    // Past an end, they come from the other, and count only if the two ends meet.
    let is_first = corner.x == 0.0;
    let is_last = corner.x == last;
    let before = point_of(select(corner.x - 1.0, last - 1.0, is_first));
    let after = point_of(select(corner.x + 1.0, 1.0, is_last));
    var into = heading(before, at.pos);
    var onward = heading(at.pos, after);
    if is_first || is_last {
        let other_end = point_of(last - corner.x);
        let is_closed = distance(at.pos, other_end) < CLOSED * distance(select(other_end, at.pos, is_first), after);
        into = select(into, vec2(0.0), is_first && !is_closed);
        onward = select(onward, vec2(0.0), is_last && !is_closed);
    }
    let along = direction2(into + onward, onward);
    let across = left_of(along) / max(max(dot(along, into), dot(along, onward)), SHARPEST_JOINT);

    let clip = project(relative(at.pos));
    let depth = max(clip.w, nearest_w());
    let width = max(at.width, 0.0) * select(view.pixels_per_metre / depth, view.scale_factor, HAS_PIXELS || SCREEN);
    let whole = max(width, 1.0) + 1.0;
    let room = room_inside(project(relative(before)), clip, project(relative(after)), into, onward);
    let aside = clamp(whole * (0.5 - corner.y), -room.y, room.x);
    let offset = across * aside * 2.0 / view.size.xy * depth;
    let v = 0.5 - aside / whole;
    var out = shade_corner(f, at, clip + vec4(offset, 0.0, 0.0), vec2(corner.x / last, v), opacity * min(width, 1.0));
    out.edges = whole * vec2(v, 1.0 - v);
    return out;
}
