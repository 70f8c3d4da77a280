// The scenery as the ground field has it, as `evaluate::scenery` finds it.

const PARALLEL_START = -1000.0;
const STEPS = 16;
const GROWTH = 1.75;
const REFINEMENTS = 5;
const SLOPE_REACH = 0.5;
// How far above the ground a fill lies: in metres, and for each metre away.
const LIFT = vec2(0.03, 0.002);

fn clearance(point: vec3f) -> f32 {
    return point.y - ground(point.x, point.z);
}

// Each is a depth, and the clearance there.
fn crossing(near: vec2f, far: vec2f) -> f32 {
    return near.x + (far.x - near.x) * near.y / (near.y - far.y);
}

fn scenery_at(place: Place) -> Scenery {
    let start = view.eye + point_at(place.across, 0.0);
    let step = ray_step(place.across);
    let is_parallel = view.depth.z == 0.0;
    let first = select(0.0, PARALLEL_START, is_parallel);
    var near = vec2(0.0);
    var far = vec2(first, clearance(start + step * first));
    var reach = 1.0;
    for (var count = 0; count < STEPS && !(near.y > 0.0 && far.y <= 0.0); count++) {
        reach *= GROWTH;
        near = far;
        far = vec2(first + reach - 1.0, clearance(start + step * (first + reach - 1.0)));
    }
    if !(near.y > 0.0 && far.y <= 0.0) {
        return sky_at(place.across);
    }
    for (var count = 0; count < REFINEMENTS; count++) {
        let depth = crossing(near, far);
        let tried = vec2(depth, clearance(start + step * depth));
        near = select(near, tried, tried.y > 0.0);
        far = select(tried, far, tried.y > 0.0);
    }

    let depth = crossing(near, far);
    let pos = start + step * depth;
    let aside = vec2(SLOPE_REACH, 0.0);
    let fall = vec2(clearance(pos + aside.xyy) - clearance(pos - aside.xyy), clearance(pos + aside.yyx) - clearance(pos - aside.yyx));
    let normal = normalize(vec3(fall.x, 2.0 * SLOPE_REACH, fall.y));
    let distance = max(length(step) * depth, 0.0);
    let nearer = (LIFT.x + LIFT.y * distance) / max(abs(dot(step, normal)), 0.02);
    let lifted = depth - select(min(nearer, depth / 2.0), nearer, is_parallel);
    let z = (view.depth.x * lifted + view.depth.y) / (view.depth.z * lifted + view.depth.w) + dot(view.shear, place.across);
    return Scenery(pos, normal, distance, 0.0, select(max(z, view.sky_z), min(z, view.sky_z), view.sky_z > 0.5), 0.0);
}
