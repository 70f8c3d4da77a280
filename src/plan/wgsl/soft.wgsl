// Fades a fragment as it nears the scenery behind it.

fn scenery_metres(stored: f32) -> f32 {
    if LOG_DEPTH {
        return (exp2(stored / view.size.z) - 1.0 - view.depth.w) / view.depth.z;
    }
    return metres_deep(stored);
}

fn softness(at: vec4f, metres: f32) -> f32 {
    let scenery = scenery_metres(textureLoad(scene_depth, vec2i(at.xy), 0).r);
    return select(1.0, saturate((scenery - metres_deep(at.z)) / metres), metres > 0.0);
}
