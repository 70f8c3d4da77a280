// Stands in for `clipmap.wgsl` while the host has given no triangles.

fn lowest_triangle(spot: vec2f) -> f32 { return NOTHING; }
fn highest_triangle(spot: vec2f) -> f32 { return NOTHING; }
fn water_level(x: f32, z: f32) -> f32 { return NOTHING; }
fn triangle_under(point: vec3f) -> f32 { return NOTHING; }
fn enclosed_by_triangles(point: vec3f) -> f32 { return 0.0; }
