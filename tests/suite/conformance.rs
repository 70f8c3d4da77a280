//! Plain Lua, columns and WGSL give one answer.

use mizzle::View;

use crate::support::screen::Screen;
use crate::support::*;

/// Relative to the result, or to 1 if that is smaller.
const TOLERANCE: f64 = 2e-4;
const SIGNED: [f32; 9] = [-7.25, -2.5, -1.0, -0.375, 0.0, 0.5, 1.0, 2.0, 6.125];
const POSITIVE: [f32; 6] = [0.015625, 0.5, 1.0, 2.0, 3.75, 11.0];
const UNIT: [f32; 7] = [-1.0, -0.96875, -0.25, 0.0, 0.5, 0.875, 1.0];

/// Each operation of the table, Lua that uses it, and the values to try.
const OPERATIONS: [(&str, &str, &[f32]); 33] = [
    ("Add", "a + b", &SIGNED),
    ("Sub", "a - b", &SIGNED),
    ("Mul", "a * b", &SIGNED),
    ("MulAdd", "a * b + c", &SIGNED),
    ("Div", "(a - c) / b", &POSITIVE),
    ("Mod", "(a - 4) % (b - 0.75)", &POSITIVE),
    ("Pow", "a ^ (b / 2 - 2) + (-c) ^ 3 + math.pow(c - 4, 2)", &POSITIVE),
    ("Min", "math.min(a, b, c)", &SIGNED),
    ("Max", "math.max(a, b, c)", &SIGNED),
    ("Atan2", "math.atan2(a, b)", &SIGNED),
    ("Below", "below(a, b) + 2 * above(a, c)", &SIGNED),
    ("Equal", "a == b and 1 or c", &SIGNED),
    ("Select", "when(a, b, c)", &SIGNED),
    ("Neg", "-a", &SIGNED),
    ("Abs", "math.abs(a)", &SIGNED),
    ("Floor", "math.floor(a * b)", &SIGNED),
    ("Ceil", "math.ceil(a * b)", &SIGNED),
    ("Round", "math.round(a * b)", &SIGNED),
    ("Sign", "math.sign(a)", &SIGNED),
    ("Saturate", "curve(a, { -2, b }, { 0.75, c }, { 3, 1 })", &SIGNED),
    ("Ease", "smoothstep(b + 0.1, c, a)", &SIGNED),
    ("Sqrt", "math.sqrt(a * b)", &POSITIVE),
    ("Exp", "math.exp(a + b)", &SIGNED),
    ("Log", "math.log(a * b) + math.log(c, 2)", &POSITIVE),
    ("Sin", "math.sin(a * b * c)", &SIGNED),
    ("Cos", "math.cos(a * b * c)", &SIGNED),
    ("Tan", "math.tan(a)", &SIGNED),
    ("Asin", "math.asin(a * b)", &UNIT),
    ("Acos", "math.acos(a * b)", &UNIT),
    ("Atan", "math.atan(a * b)", &SIGNED),
    ("Hash", "hash(a * b * c)", &SIGNED),
    ("Noise1", "noise(a * b)", &SIGNED),
    ("Noise3", "noise(vec3(a, b, c))", &SIGNED),
];

/// Gives a particle to each case, which draws a dot in the middle column if its `formula` comes
/// within `tolerance` of what plain Lua makes of `plain`. Returns the cases that miss in columns and on the GPU.
pub fn misses(formula: &str, plain: &str, cases: &[[f32; 3]], tolerance: f64) -> [Vec<[f32; 3]>; 2] {
    let table: String = cases.iter().map(|[a, b, c]| format!("{{ {a:?}, {b:?}, {c:?} }},")).collect();
    let mut engine = started(&format!(
        "function e.init(fx)
           for row, case in ipairs {{ {table} }} do
             local a, b, c = unpack(case)
             local plain = {plain}
             local gain = 0.5 / ({tolerance} * math.max(math.abs(plain), 1))
             fx:emit('cases', {{ a = a, b = b, c = c, plain = plain, gain = gain, row = row - 0.5 }})
           end
         end
         e:emitter('cases', {{ attrs = {{ a = 0, b = 0, c = 0, plain = 0, gain = 0, row = 0 }} }}, function(p, fx)
           local a, b, c = p.a, p.b, p.c
           quad {{ space = 'screen', pos = vec2(2.5 + (({formula}) - p.plain) * p.gain, p.row) }}
         end)"
    ));
    let view = View::flat([5, cases.len() as u32]);
    let (columns, pictures) = (seen_in(&mut engine, &view), Screen::new().shoot_each(&mut engine, &view));
    let failing = |passes: &dyn Fn(u32) -> bool| {
        (0..).zip(cases).filter(|(row, _)| !passes(*row)).map(|(_, case)| *case).take(5).collect()
    };
    [
        failing(&|row| columns.iter().any(|seen| seen.index == row && (seen.pos.x - 2.5).abs() < 0.5)),
        failing(&|row| pictures.iter().all(|picture| picture.get_pixel(2, row).0 == [255; 3])),
    ]
}

#[track_caller]
fn assert_gives(formula: &str, plain: &str, values: &[f32], tolerance: f64) {
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
    let cases: Vec<_> = pairs.flat_map(|(a, b)| values.iter().map(move |&c| [a, b, c])).collect();
    let [columns, wgsl] = misses(formula, plain, &cases, tolerance);
    assert!(columns.is_empty() && wgsl.is_empty(), "{formula}: columns miss {columns:?}, and WGSL {wgsl:?}");
}

#[test]
fn the_comparison_notices_a_small_error() {
    let cases = [[0.5, 0.0, 0.0]];
    assert_eq!(misses("a + 0.0005", "a", &cases, TOLERANCE), [cases, cases]);
}

#[test]
fn the_suite_names_every_operation_of_the_table() {
    let rows = include_str!("../../src/formula/op.rs").split("\noperations! {\n").nth(1).unwrap().lines();
    let table: Vec<_> = rows.map_while(|row| row.trim().split_once('(')).map(|(name, _)| name).collect();
    assert_eq!(table, OPERATIONS.map(|(name, ..)| name));
}

#[test]
fn every_operation_agrees() {
    for (name, formula, values) in OPERATIONS {
        // WGSL promises no better.
        let tolerance = if ["Sin", "Cos"].contains(&name) { 5e-4 } else { TOLERANCE };
        assert_gives(formula, formula, values, tolerance);
    }
}

/// Each is exact in f32, as are the products that the formulas make of them.
#[test]
fn operations_agree_on_large_and_tiny_values() {
    const WIDE: [f32; 9] = [-1_048_576.0, -4097.0, -257.5, 0.000_244_140_63, 41.0, 97.0, 1000.0, 65_535.0, 8_388_607.0];
    for formula in [
        "a + b",
        "a * b",
        "a / b",
        "math.floor(a) + math.ceil(b)",
        "math.round(a)",
        "math.sqrt(math.abs(a))",
        "math.log(math.abs(a))",
        "math.abs(a) ^ 1.5",
        "math.atan2(a, b)",
        "math.atan(a)",
        "hash(a)",
        "noise(a)",
        "noise(vec3(a, b, c))",
    ] {
        assert_gives(formula, formula, &WIDE, TOLERANCE);
    }
    assert_gives("math.sin(a) + math.cos(b)", "math.sin(a) + math.cos(b)", &[-400.0, 41.0, 97.0, 355.0], 1e-3);
    assert_gives("math.exp(a)", "math.exp(a)", &[-80.0, -20.0, 15.0, 41.0, 70.0], TOLERANCE);
}

#[test]
fn whole_numbers_divide_exactly() {
    let cases: Vec<_> =
        (1..=255).flat_map(|b| [1, 3, 47, 1000].map(|times| [(b * times) as f32, b as f32, 0.0])).collect();
    for formula in ["a // b", "a % b", "(a - 1) // b", "(a - 1) % b", "math.floor(a / b)", "math.ceil(a / b)"] {
        let [columns, wgsl] = misses(formula, formula, &cases, 1e-6);
        assert!(columns.is_empty() && wgsl.is_empty(), "{formula}: columns miss {columns:?}, and WGSL {wgsl:?}");
    }
}

#[test]
fn literals_beyond_a_uniform_buffers_room_are_read_all_the_same() {
    let sum = "(function() local x = a for i = 1, 560 do x = math.max(x, -i) + i % 7 / 64 end return x end)()";
    assert_gives(sum, sum, &[-1.0, 0.5], TOLERANCE);
}

#[test]
fn the_library_matches_its_definitions() {
    for (formula, plain) in [
        ("mix(a, b, c) + math.lerp(b, a, c)", "a + b"),
        (
            "clamp(a, -1, math.abs(b)) + math.clamp(c, 0, 1)",
            "math.max(-1, math.min(a, math.abs(b))) + math.clamp(c, 0, 1)",
        ),
        ("fract(a * b)", "a * b - math.floor(a * b)"),
        ("smoothstep(2, -2, a)", "3 * math.clamp((2 - a) / 4, 0, 1) ^ 2 - 2 * math.clamp((2 - a) / 4, 0, 1) ^ 3"),
        ("curve(a, { -1, b }, { 1, c })", "b + (c - b) * math.clamp((a + 1) / 2, 0, 1)"),
        ("math.rad(a) + math.deg(b)", "a * math.pi / 180 + b * 180 / math.pi"),
        ("length(vec3(a, b, c))", "(a * a + b * b + c * c) ^ 0.5"),
        ("normalize(vec3(a, b, c)).y", "b == 0 and 0 or b / (a * a + b * b + c * c) ^ 0.5"),
        ("dot(cross(vec3(a, b, c), vec3(1, 2, 3)), vec3(1, 10, 0))", "3 * b - 2 * c + 10 * (c - 3 * a)"),
        ("rotate(vec3(a, 1, b), vec3(0, 2, 0), c).x", "a * math.cos(c) + b * math.sin(c)"),
        (
            "dot(wrap(vec3(a, b, 0), vec3(c + 0.01, 0, 0), vec3(3, 0, 0)), vec3(1, 1, 0))",
            "(a - c + 1.49) % 3 + c - 1.49 + b",
        ),
        ("(vec3(a, b, c) % 2 + 1 - 2 ^ vec3(0, c, 0) / 2).y", "b % 2 + 1 - 2 ^ c / 2"),
        ("(mix('#ff0000', rgb(0, 51, 0), a) * b).y", "0.2 * a * b"),
    ] {
        assert_gives(formula, plain, &SIGNED, TOLERANCE);
    }
}

#[test]
fn what_is_out_of_domain_gives_zero() {
    let faults = "a / Z + a % Z + math.sqrt(Z - 1) + math.log(Z) + math.log(Z - 2) + (Z - 2) ^ 0.5 + Z ^ -1";
    for zero in ["(b - b)", "fx.time"] {
        assert_gives(&faults.replace('Z', zero), "0", &UNIT, TOLERANCE);
    }
}

#[test]
fn hash_is_exact() {
    assert_gives("hash(a * b * c * 64)", "hash(a * b * c * 64)", &SIGNED, 1e-9);
}

#[test]
fn random_is_exact_in_columns_and_on_the_gpu() {
    // Each row spells out the 24 bits of one draw.
    let mut engine = started(
        "e:emitter('bits', { burst = 200 }, function(p)
           local draw = random()
           for bit = 1, 24 do
             quad { space = 'screen', pos = vec2(bit - 0.5, p.index + 0.5), alpha = math.floor(draw * 2 ^ bit) % 2 }
           end
         end)",
    );
    let view = View::flat([24, 200]);
    let mut wanted = image::RgbImage::new(24, 200);
    seen_in(&mut engine, &view).iter().for_each(|bit| wanted.put_pixel(bit.pos.x as u32, bit.index, [255; 3].into()));
    assert_near(pictures::lit_pixels(&wanted) as f64, 2400, 120.0);
    assert!(Screen::new().shoot_each(&mut engine, &view).iter().all(|picture| *picture == wanted));
}

/// Smooth and of modest size, so that rounding cannot grow.
fn random_formula(dice: &mut Dice, depth: u32) -> String {
    if depth == 0 {
        return dice.pick(&["a", "b", "c", "a", "b", "0", "1", "2", "0.3", "fx.intensity", "fx.forward.z"]).into();
    }
    #[rustfmt::skip]
    let form = dice.pick(&[
        "(# + #)", "(# - #)", "(# * # / 2)", "(# / (math.abs(#) + 1))", "(-(#))", "math.min(#, #)", "math.max(#, #)",
        "math.sin(#)", "math.cos(#)", "math.atan(#)", "math.exp(math.sin(#))", "math.sqrt(math.abs(#) + 0.5)",
        "math.log(math.abs(#) + 1)", "(math.cos(#) ^ 2)", "noise(#)", "noise(vec3(#, #, #))", "mix(#, #, math.sin(#))",
        "clamp(#, -1, 1)", "smoothstep(-2, 2, #)", "when(below(a, b), #, #)", "length(vec3(#, #, 1))",
        "rotate(vec3(#, 1, 0), vec3(1, 2, 3), #).z", "curve(#, { -1, # }, { 1, # })", "(vec3(#, 0, 1) * #).y",
    ]);
    let mut parts = form.split('#');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let deeper = depth - 1 - u32::from(depth > 1 && dice.below(4) == 0);
        text + &random_formula(dice, deeper) + part
    })
}

#[test]
fn seeded_random_formulas_agree() {
    for seed in 0..40 {
        let formula = random_formula(&mut Dice::new(seed), 4);
        assert_gives(&formula, &formula, &[-1.75, -0.5, 0.0, 0.625, 2.0], 1e-3);
    }
}
