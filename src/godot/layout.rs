//! Where things are in the table, for the CPU that writes it and the shaders that read it.

use crate::plan::{CALL_HEADER_SIZE, VIEW_SIZE};

/// The CPU's quads are drawn so many to an instance.
pub(super) const QUADS: u32 = 64;
/// In texels. A slot's header is the plan's, and one more texel: where its records start, the surface's
/// headroom, and the view's size.
pub(super) const CALL_TEXELS: usize = CALL_HEADER_SIZE / 16;
pub(super) const RECORD_TEXELS: usize = 5;
pub(super) const VERTEX_TEXELS: usize = 4;

pub(super) fn header_of(slot: usize) -> usize {
    VIEW_SIZE as usize / 16 + slot * (CALL_TEXELS + 1)
}

/// Godot's code that reads a record, and an expression for each of a vertex shader's inputs.
pub(super) fn reader(is_particles: bool) -> (String, [&'static str; 5]) {
    let start = format!("vec4 own = table_at(header + {CALL_TEXELS});\n");
    if is_particles {
        let code = format!(
            "int at = int(own.x) + INSTANCE_ID * {RECORD_TEXELS};
            uvec4 high = uvec4(table_at(at + 3));
            uvec4 low = uvec4(table_at(at + 4));
            uvec3 whole = high.xyz * 65536u + low.xyz;\n"
        );
        let counts = "uvec4(whole.x, high.w, whole.y, low.w)";
        let places = "uvec2(uint(table_at(at + 2).w), whole.z)";
        return (start + &code, ["table_at(at)", counts, "table_at(at + 1)", "table_at(at + 2).xyz", places]);
    }
    let code = format!(
        "int quad = INSTANCE_ID * {QUADS} + VERTEX_ID / 4;
        int first = int(part_of(table_at(int(own.x) + quad / 4), quad % 4));
        int at = max(first, 0) + VERTEX_ID % 4 * {VERTEX_TEXELS};\n"
    );
    let position = "(first < 0 ? vec4(2.0, 2.0, 2.0, 1.0) : table_at(at))";
    (start + &code, [position, "table_at(at + 1).xy", "table_at(at + 2)", "table_at(at + 3)", ""])
}
