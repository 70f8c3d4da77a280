// Fades a fragment as it nears the scenery behind it.

fn metres_deep(z: f32) -> f32 {
    let divisor = z * view.depth.z - view.depth.x;
    // With no far plane, the sky is infinitely far away.
    return select((view.depth.y - z * view.depth.w) / divisor, 1e9, abs(divisor) < 1e-12);
}

fn softness(at: vec4f, metres: f32) -> f32 {
    let scenery = metres_deep(textureLoad(scene_depth, vec2i(at.xy), 0).r);
    return select(1.0, saturate((scenery - metres_deep(at.z)) / metres), metres > 0.0);
}
