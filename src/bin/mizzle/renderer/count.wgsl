// Adds one step of an 8-bit target for each triangle, however transparent it is there.

@vertex
fn vertex(@location(0) position: vec4f) -> @builtin(position) vec4f {
    return position;
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4(1.0 / 255.0);
}
