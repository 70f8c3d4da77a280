// Draws triangles that the CPU made.

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) haze_and_soft: vec4f,
}

@vertex
fn vertex(@location(0) position: vec4f, @location(1) uv: vec2f, @location(2) color: vec4f, @location(3) rest: vec4f) -> Varyings {
    return Varyings(position, uv, color, rest);
}

fn shade_pixel(in: Varyings) -> Fragment {
    let color = textureSample(texture0, sampler0, in.uv) * in.color;
    return Fragment(output(color.rgb + in.haze_and_soft.rgb, color.a * softness(in.position, in.haze_and_soft.a)), in.position.z);
}
