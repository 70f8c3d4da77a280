//! Writes a kernel in WGSL. Only numbers and fixed text go into it, never a name from a script.

use std::fmt::Write;

use super::graph::Action;
use super::inputs::{Lookup, Own, POSE_SLOTS};
use super::kernel::{Kernel, Operand};

fn component(index: impl Into<u32>) -> char {
    ['x', 'y', 'z', 'w'][index.into() as usize % 4]
}

/// `spill`: literals from this index on do not fit the uniform buffer, and are read from the data.
fn name(operand: Operand, spill: u32) -> String {
    match operand {
        Operand::Literal(at) if at < spill => format!("call.literals[{}].{}", at / 4, component(at)),
        Operand::Literal(at) => format!("texel(call.spilled + {}u).{}", (at - spill) / 4, component(at)),
        Operand::Row(at) => format!("row{}.{}", at / 4, component(at)),
        Operand::Step(at) => format!("v{at}"),
    }
}

/// Statements, and an expression for each output.
pub(crate) fn write(kernel: &Kernel, spill: u32) -> (String, Vec<String>) {
    let mut out = String::new();
    let texels = kernel.row.len().div_ceil(4);
    // Writing to a string cannot fail.
    for texel in 0..texels {
        let _ = writeln!(out, "let row{texel} = texel(p.row + {texel}u);");
    }
    for (index, step) in kernel.steps.iter().enumerate() {
        let args = step.args.map(|arg| name(arg, spill));
        let [a, b, _] = &args;
        let value = match step.action {
            Action::Op(op) => op.wgsl(&args),
            Action::Lookup(Lookup::Ground) => format!("ground({a}, {b})"),
            Action::Lookup(Lookup::Roof) => format!("roof({a}, {b})"),
            Action::Lookup(Lookup::Drift(axis)) => format!("drift({a}).{}", component(axis)),
            Action::Random => format!("random(p.identity, u32({a}))"),
            Action::Own(Own::Age) => "p.age".into(),
            Action::Own(Own::Life) => "p.life".into(),
            Action::Own(Own::Index) => "p.index".into(),
            Action::Own(Own::Origin(axis)) => format!("p.origin.{}", component(axis)),
            Action::Own(Own::Attr(slot)) => format!("texel(p.attrs + {}u).{}", slot / 4, component(slot)),
            Action::Own(Own::Pose(slot)) => {
                format!("texel(p.attrs - {}u).{}", POSE_SLOTS / 4 - usize::from(slot / 4), component(slot))
            }
            // What is shared reaches a kernel through its row.
            Action::Shared { .. } => "0.0".into(),
        };
        let _ = writeln!(out, "let v{index} = {value};");
    }
    (out, kernel.outputs.iter().map(|&output| name(output, spill)).collect())
}
