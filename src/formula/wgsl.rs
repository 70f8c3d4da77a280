//! Writes a program as a WGSL function. Only numbers and fixed text go into it, never a name from
//! a script. `render/particles.wgsl` calls it and has the functions that it calls.

use std::fmt::Write;

use super::graph::Action;
use super::inputs::{Lookup, Own};
use super::program::{Operand, Program};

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
pub(crate) fn write(program: &Program, spill: u32) -> (String, Vec<String>) {
    let mut out = String::new();
    let texels = program.row_len() / 4;
    // Writing to a string cannot fail.
    for texel in 0..texels {
        let _ = writeln!(out, "let row{texel} = texel(call.rows + p.slot * {texels}u + {texel}u);");
    }
    for (index, step) in program.steps.iter().enumerate() {
        let [a, b, c] = step.args.map(|arg| name(arg, spill));
        let value = match step.action {
            Action::Op(op) => op.wgsl().replace('A', &a).replace('B', &b).replace('C', &c),
            Action::Lookup(Lookup::Ground) => format!("ground({a}, {b})"),
            Action::Lookup(Lookup::Roof) => format!("roof({a}, {b})"),
            Action::Lookup(Lookup::Drift(axis)) => format!("drift({a}).{}", component(axis)),
            Action::Random => format!("random(p.identity, u32({a}))"),
            Action::Own(Own::Age) => "p.age".into(),
            Action::Own(Own::Life) => "p.life".into(),
            Action::Own(Own::Index) => "p.index".into(),
            Action::Own(Own::Origin(axis)) => format!("p.origin.{}", component(axis)),
            Action::Own(Own::Attr(slot)) => format!("texel(p.attrs + {}u).{}", slot / 4, component(slot)),
            // What is shared reaches a program through its row.
            Action::Shared { .. } => "0.0".into(),
        };
        let _ = writeln!(out, "let v{index} = {value};");
    }
    (out, program.outputs.iter().map(|&output| name(output, spill)).collect())
}
