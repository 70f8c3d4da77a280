//! The table of fields, in WGSL.

use crate::primitive::Style;
use crate::primitive::field::{Field, Unset};

/// `from` is one of WGSL's reserved words.
fn name(field: &Field) -> &'static str {
    if field.name == "from" { "from_" } else { field.name }
}

fn type_of(field: &Field) -> &'static str {
    ["f32", "vec2f", "vec3f", "vec4f"][field.form.len() - 1]
}

/// `struct Fields`, `fn is_finite`, and a constant such as `HAS_UP` for each field that may be absent.
pub(super) fn declare(style: &Style) -> String {
    let (mut members, mut tests, mut flags) = (String::new(), String::new(), String::new());
    for field in style.kind.fields() {
        members += &format!("    {}: {},\n", name(field), type_of(field));
        // Fast maths may assume that no float is NaN, so only the bits are looked at.
        let padding = ", 0.0".repeat(4 - field.form.len());
        tests += &format!("    most = max(most, bitcast<vec4u>(vec4(f.{}{padding})) & EXPONENT);\n", name(field));
        if let Unset::Absent = field.unset {
            flags += &format!("const HAS_{} = {};\n", field.name.to_uppercase(), style.has(field.at));
        }
    }
    format!(
        "{flags}struct Fields {{\n{members}}}\n\
         const EXPONENT = vec4(0x7F800000u);\n\
         fn is_finite(f: Fields) -> bool {{\n    var most = vec4(0u);\n{tests}    return all(most < EXPONENT);\n}}\n"
    )
}

/// An expression for `Fields`, given one for each of its numbers.
pub(super) fn construct(style: &Style, numbers: &[String]) -> String {
    let member = |field: &Field| format!("{}({})", type_of(field), numbers[field.at..][..field.form.len()].join(", "));
    format!("Fields({})", style.kind.fields().map(member).collect::<Vec<_>>().join(", "))
}
