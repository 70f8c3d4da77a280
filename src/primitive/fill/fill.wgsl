// The corners of a fill.

fn corner_of(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    let across = (corner - 0.5) * vec2(2.0, -2.0);
    let screen = view.size.xy / view.scale_factor;
    let tile = max(f.tile, vec2(0.01));
    let uv = select(corner - f.offset / screen, corner * screen / tile - fract(f.offset / tile), HAS_TILE);
    let position = vec4(across, select(0.5, view.sky_z, BEHIND_SCENERY), 1.0);
    let point = select(point_at(across, 1.0), vec3(corner * screen, 0.0), SCREEN);
    return shade(position, uv, vec4(f.color, saturate(f.alpha) * opacity), point, 0.0, 0.0, 1.0);
}
