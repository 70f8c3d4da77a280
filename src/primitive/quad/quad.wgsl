// The corners of a quad.

fn corner_of(f: Fields, corner: vec2f, opacity: f32) -> Corner {
    let alpha = saturate(f.alpha) * opacity;
    if alpha <= 0.0 {
        return nothing();
    }
    var right = view.right;
    var up = view.up;
    if SCREEN {
        right = vec3(1.0, 0.0, 0.0);
        up = vec3(0.0, -1.0, 0.0);
    } else if UPRIGHT {
        right = direction(vec3(right.x, 0.0, right.z), vec3(1.0, 0.0, 0.0));
        up = vec3(0.0, 1.0, 0.0);
    } else if ON_GROUND {
        right = vec3(1.0, 0.0, 0.0);
        up = vec3(0.0, 0.0, -1.0);
    } else if HAS_NORMAL {
        let normal = direction(f.facing, vec3(0.0, 0.0, 1.0));
        right = direction(vec3(normal.z, 0.0, -normal.x), vec3(1.0, 0.0, 0.0));
        up = cross(normal, right);
    }
    if HAS_UP {
        let turn = direction2(vec2(dot(f.up, right), dot(f.up, up)), vec2(0.0, 1.0));
        let turned = right * turn.y - up * turn.x;
        up = right * turn.x + up * turn.y;
        right = turned;
    }
    let angle = one_turn(f.rotation);
    let reach = (corner - f.pivot) * f.size;
    let offset = right * (cos(angle) * reach.x + sin(angle) * reach.y) + up * (sin(angle) * reach.x - cos(angle) * reach.y);
    let pos = relative(f.pos);
    let uv = mix(saturate(f.uv.xy), saturate(f.uv.zw), corner);
    var out = shade(project(pos + offset), uv, vec4(f.color, alpha), pos, f.frame, f.soft, f.glow);
    out.point = vec4(pos + offset, 1.0);
    out.normal = select(cross(right, up), out.normal, SCREEN);
    return out;
}
