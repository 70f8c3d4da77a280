// The corners of a mesh, as `mesh.rs` makes them. Each takes three texels of the data.

const ALL_ROUND = 0.42;
const FROM_ABOVE = 0.16;
const SUN = 0.55;

fn light_on(point: vec3f, normal: vec3f) -> vec3f {
    let sun = max(dot(normal, view.sun), 0.0) * saturate(view.sun.y * 8.0 + 1.0);
    let ambient = view.ambient * view.ambient * (ALL_ROUND + FROM_ABOVE * normal.y);
    return sqrt(ambient + view.sunlight * view.sunlight * (SUN * sun) + lamplight(point, normal, 1.0) * view.solid_lamps);
}

fn corner_of(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    let alpha = saturate(f.alpha) * opacity;
    let forward = direction(f.forward, vec3(0.0, 0.0, 1.0));
    let left = direction(cross(f.up, forward), direction(vec3(forward.z, 0.0, -forward.x), vec3(1.0, 0.0, 0.0)));
    let axes = mat3x3f(left, cross(forward, left), forward);
    let centre = relative(f.pos);
    let hand = select(1.0, -1.0, f.size.x * f.size.y * f.size.z < 0.0);

    let first = call.model + u32(corner.x) / 3u * 9u;
    let a = texel(first).xyz * f.size;
    let front = axes * cross(texel(first + 3u).xyz * f.size - a, texel(first + 6u).xyz * f.size - a);
    let ray = select(centre + axes * a, view.parallel_ray, view.depth.z == 0.0);
    if alpha <= 0.0 || dot(front, ray) * hand >= 0.0 {
        return nothing();
    }

    let own = call.model + u32(corner.x) * 3u;
    let pos_and_u = texel(own);
    let normal_and_v = texel(own + 1u);
    let point = centre + axes * (pos_and_u.xyz * f.size);
    let normal = direction(axes * (normal_and_v.xyz * f.size.yzx * f.size.zxy * hand), vec3(0.0, 1.0, 0.0));
    let color = vec4(saturate(f.color), alpha) * texel(own + 2u);
    var light = light_at(point);
    if SOLID && LIT {
        light = light_on(point, normal);
    }
    var out = shade_in(light, project(point), vec2(pos_and_u.w, normal_and_v.w), color, point, f.frame, f.soft, f.glow);
    out.normal = normal;
    return out;
}
