// The operations of `formula/op.rs` that WGSL lacks, or leaves undefined somewhere.

const PI = 3.14159265359;
const GOLDEN = 0x9E3779B9u;

// A GPU multiplies by a reciprocal, which would leave 41 / 41 just short of 1.
fn divide(a: f32, b: f32) -> f32 {
    let quotient = a / select(b, 1.0, b == 0.0);
    let whole = round(quotient);
    return select(select(quotient, whole, whole * b == a), 0.0, b == 0.0);
}

fn modulo(a: f32, b: f32) -> f32 {
    let near = a - floor(divide(a, b)) * b;
    // A GPU may divide inexactly, and so land on either side of a whole number.
    let raised = select(near, near + b, near * b < 0.0);
    let rest = select(raised - b, raised, abs(raised) < abs(b));
    return select(0.0, rest, abs(rest) < abs(b));
}

fn power(base: f32, exponent: f32) -> f32 {
    let size = select(pow(abs(base), exponent), base * base, exponent == 2.0);
    let odd = floor(exponent * 0.5) != exponent * 0.5;
    let of_negative = select(0.0, select(size, -size, odd), floor(exponent) == exponent);
    return select(select(f32(exponent == 0.0), of_negative, base < 0.0), size, base > 0.0);
}

fn bearing(y: f32, x: f32) -> f32 {
    let on_axis = select(sign(y) * PI / 2.0, PI, x < 0.0);
    return select(atan2(y, x), on_axis, x == 0.0 || y == 0.0);
}

// Some drivers' own is good to only four places.
fn arcsine(x: f32) -> f32 {
    let sine = clamp(x, -1.0, 1.0);
    return bearing(sine, sqrt((1.0 - sine) * (1.0 + sine)));
}

// Halves go away from zero, as in Lua.
fn nearest(x: f32) -> f32 {
    let whole = trunc(x);
    return whole + sign(x) * f32(abs(x - whole) >= 0.5);
}

// GPUs promise an accurate sine only from −π to π.
fn one_turn(angle: f32) -> f32 {
    let turns = angle * (0.5 / PI);
    return (turns - round(turns)) * (2.0 * PI);
}

fn ease(t: f32) -> f32 {
    return t * t * (3.0 - 2.0 * t);
}

fn scramble(start: u32) -> u32 {
    var bits = (start ^ (start >> 16u)) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13u)) * 0xC2B2AE35u;
    return bits ^ (bits >> 16u);
}

fn unit(bits: u32) -> f32 {
    return f32(bits >> 8u) * (1.0 / 16777216.0);
}

fn random(identity: u32, key: u32) -> f32 {
    return unit(scramble(identity + key * 0x632BE5ABu));
}

fn lattice(seed: u32, whole: f32) -> u32 {
    return scramble((seed + select(bitcast<u32>(whole), 0u, whole == 0.0)) ^ GOLDEN);
}

fn noise_line(seed: u32, x: f32) -> f32 {
    let cell = floor(x);
    return mix(unit(lattice(seed, cell)), unit(lattice(seed, cell + 1.0)), ease(x - cell)) * 2.0 - 1.0;
}

fn noise_plane(seed: u32, x: f32, y: f32) -> f32 {
    let cell = floor(y);
    return mix(noise_line(lattice(seed, cell), x), noise_line(lattice(seed, cell + 1.0), x), ease(y - cell));
}

fn noise_volume(x: f32, y: f32, z: f32) -> f32 {
    let cell = floor(z);
    return mix(noise_plane(lattice(0u, cell), x, y), noise_plane(lattice(0u, cell + 1.0), x, y), ease(z - cell));
}
