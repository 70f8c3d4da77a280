// What a light adds to one pixel of the scenery. `color_behind` is chosen.

const LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

// The scene is already lit, by a light that is only roughly known. Its hue is kept, and its brightness is evened out.
fn albedo_of(scene: vec3f) -> vec3f {
    let seen = (scene + 0.001) / max(view.ambient * view.ambient, vec3(0.01));
    let brightness = dot(seen, LUMINANCE);
    return min(seen / brightness * clamp(0.75 * sqrt(brightness), 0.1, 0.7), vec3(1.0));
}

fn procedural(p: Pixel) -> vec4f {
    let lamp = Lamp(p.carried.v0.xyz, p.carried.v0.w, p.carried.v1.rgb, 0.0);
    // There are no shadows, but what is lit in a room stays in it.
    let apart = abs(indoors(p.scene.pos + p.scene.normal * 0.25) - p.carried.v1.w);
    let light = light_of(lamp, p.scene.pos - view.eye, p.scene.normal, 1.0) * (1.0 - p.scene.sky) * (1.0 - smoothstep(0.55, 0.9, apart));
    var scene = vec3(0.02);
    var albedo = vec3(0.25);
    if HAS_SCENE_COLOR {
        scene = to_linear(color_behind(p));
        albedo = albedo_of(scene);
    }
    return vec4(select(to_srgb(scene + albedo * light) - to_srgb(scene), to_srgb(albedo * light), LINEAR_TARGET), 1.0);
}
