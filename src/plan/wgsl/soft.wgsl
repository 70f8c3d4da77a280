// Fades a fragment as it nears the scenery behind it.

fn scenery_metres(stored: f32, shear: f32) -> f32 {
    if LOG_DEPTH {
        return (exp2(stored / view.size.z) - 1.0 - view.depth.w) / view.depth.z;
    }
    return metres_deep(stored - shear);
}

fn softness(at: vec4f, metres: f32) -> f32 {
    // The shear is what the fragment's own z has beyond what its w explains. With parallel rays it cancels out.
    let plain_z = view.depth.x * (1.0 - view.depth.w * at.w) / view.depth.z + view.depth.y * at.w;
    let shear = select(0.0, at.z - plain_z, any(view.shear != vec2(0.0)) & (view.depth.z != 0.0));
    let scenery = scenery_metres(textureLoad(scene_depth, vec2i(at.xy), 0).r, shear);
    return select(1.0, saturate((scenery - metres_deep(at.z - shear)) / metres), metres > 0.0);
}

// Whether the scenery at a texel is in front of a fragment's z.
fn is_hidden(texel: vec2u, z: f32) -> bool {
    return scenery_metres(textureLoad(scene_depth, vec2i(texel), 0).r, 0.0) < metres_deep(z);
}
