// Stands in for `soft.wgsl` without the scenery's depth.

fn softness(at: vec4f, metres: f32) -> f32 { return 1.0; }
fn is_hidden(texel: vec2u, z: f32) -> bool { return false; }
