// For a primitive whose texture, if it has one, is an image.

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) haze_and_soft: vec4f,
    @location(3) edges: vec2f,
}

@vertex
fn vertex(span: Span, @builtin(vertex_index) vertex_index: u32) -> Varyings {
    let corner = make_corner(span, vertex_index);
    return Varyings(corner.position, corner.uv, corner.color, corner.haze_and_soft, corner.edges);
}

fn shade_pixel(in: Varyings) -> Fragment {
    var color = in.color;
    if TEXTURED {
        color *= textureSample(texture0, sampler0, in.uv);
    }
    return Fragment(finish(in.position, color, in.haze_and_soft, in.edges), in.position.z);
}
