// The scenery, rebuilt from the host's depth.

// A buffer is cleared to one end of its range or the other.
fn is_sky(z: f32) -> bool {
    return z <= 0.0 || z >= 1.0;
}

// How much deeper the scenery is one step away. It is `SKY_DISTANCE` if there is none.
fn gap_at(place: Place, step: vec2f, depth: f32) -> f32 {
    let z = textureLoad(scene_depth, vec2i(place.texel + step), 0).r;
    let across = place.across + step * place.per_texel;
    return select(scenery_metres(z, dot(view.shear, across)) - depth, SKY_DISTANCE, any(abs(across) > vec2(1.0)) || is_sky(z));
}

// The way to the next point of the same surface. Of two neighbours, the nearer in depth is the likelier to be on it.
fn along_surface(place: Place, way: vec2f, depth: f32) -> vec3f {
    let gaps = vec2(gap_at(place, way, depth), gap_at(place, -way, depth));
    let is_ahead = abs(gaps.x) < abs(gaps.y);
    let gap = select(gaps.y, gaps.x, is_ahead);
    let next = place.across + select(-way, way, is_ahead) * place.per_texel;
    return point_at(next, depth + select(gap, 0.0, gap == SKY_DISTANCE)) - point_at(place.across, depth);
}

fn scenery_at(place: Place) -> Scenery {
    var z = textureLoad(scene_depth, vec2i(place.texel), 0).r;
    // A pixel that is partly scenery counts as scenery, or silhouettes would have a bright rim.
    for (var other = 1; other < DEPTH_SAMPLES && is_sky(z); other++) {
        z = textureLoad(scene_depth, vec2i(place.texel), other).r;
    }
    if is_sky(z) {
        return sky_at(place.across);
    }
    let depth = scenery_metres(z, dot(view.shear, place.across));
    let step = ray_step(place.across);
    let right = along_surface(place, vec2(1.0, 0.0), depth);
    let down = along_surface(place, vec2(0.0, 1.0), depth);
    let across = cross(right, down);
    let normal = direction(across * -sign(dot(across, step)), -normalize(step));
    let spacing = max(length(right), length(down));
    return Scenery(view.eye + point_at(place.across, depth), normal, max(length(step) * depth, 0.0), 0.0, 0.0, spacing);
}
