@group(0) @binding(0) var blit: texture_2d<f32>;
@group(0) @binding(1) var blit_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2(f32(index & 1u) * 2.0, f32(index & 2u));
    return Corner(vec4((uv - 0.5) * vec2(2.0, -2.0), 0.0, 1.0), uv);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let color = shade(in.uv);
    return vec4(select(color.rgb, to_linear(color.rgb), LINEAR_TARGET), color.a);
}
