//! Writes a kernel in WGSL. Only numbers and fixed text go into it, never a name from a script.

use std::fmt::Write;

use super::graph::Action;
use super::inputs::{BEFORE_CORNERS, CORNER_LEN, Lookup, Own, POSE_SLOTS, Picture, Pixel, Recall};
use super::kernel::{Kernel, Operand};
use crate::past::KNOT_LEN;

/// The numbers that say where a sheet's frames lie.
pub(crate) const SHEET_LEN: usize = 6;

/// Where a kernel's inputs start among the numbers of its call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places {
    pub literals: usize,
    pub sheets: usize,
    /// `None` if each instance has its own, in the data.
    pub row: Option<usize>,
    /// Numbers from here on do not fit the uniform buffer, and are read from the data.
    pub spill: usize,
}

fn component(index: impl Into<usize>) -> char {
    ['x', 'y', 'z', 'w'][index.into() % 4]
}

impl Places {
    fn number(&self, at: usize) -> String {
        match at.checked_sub(self.spill) {
            None => format!("call.literals[{}].{}", at / 4, component(at)),
            Some(past) => format!("texel(call.spilled + {}u).{}", past / 4, component(at)),
        }
    }

    fn name(&self, operand: Operand) -> String {
        match (operand, self.row) {
            (Operand::Literal(at), _) => self.number(self.literals + at as usize),
            (Operand::Row(at), Some(row)) => self.number(row + at as usize),
            (Operand::Row(at), None) => format!("row{}.{}", at / 4, component(at as usize)),
            (Operand::Step(at), _) => format!("v{at}"),
        }
    }

    fn fetch(&self, picture: Picture, [a, b, c]: &[String; 3]) -> String {
        let Picture::Texture { index, is_sheet } = picture else { return format!("scene_color(p, vec2({a}, {b}))") };
        let from = format!("picture{index}, sampler{index}, vec2({a}, {b}), p.bias");
        if !is_sheet {
            return format!("textureSampleBias({from})");
        }
        let sheet = (0..SHEET_LEN).map(|at| self.number(self.sheets + usize::from(index) * SHEET_LEN + at));
        let sheet: Vec<String> = sheet.collect();
        format!("sample_sheet({from}, {c}, vec4({}), vec2({}))", sheet[..4].join(", "), sheet[4..].join(", "))
    }
}

fn read(own: Own) -> String {
    match own {
        Own::Age => "p.age".into(),
        Own::Life => "p.life".into(),
        Own::Index => "p.index".into(),
        Own::Origin(axis) => format!("p.origin.{}", component(axis)),
        Own::Attr(slot) => format!("texel(p.attrs + {}u).{}", slot / 4, component(slot)),
        Own::Pose(slot) => format!("texel(p.attrs - {}u).{}", POSE_SLOTS / 4 - usize::from(slot / 4), component(slot)),
        Own::Carried(slot) => format!("p.carried[{}].{}", slot / 4, component(slot)),
        Own::Corner(axis) => format!("p.corner.{}", component(axis)),
        Own::State(_) | Own::Step => "0.0".into(),
        Own::Pixel(Pixel::Uv, axis) => format!("p.uv.{}", component(axis)),
        Own::Pixel(Pixel::Screen, axis) => format!("p.screen.{}", component(axis)),
        Own::Pixel(Pixel::Pos, axis) => format!("p.pos.{}", component(axis)),
        Own::Pixel(Pixel::Normal, axis) => format!("p.normal.{}", component(axis)),
        Own::Pixel(Pixel::Ray, axis) => format!("p.ray.{}", component(axis)),
        Own::Pixel(Pixel::ScenePos, axis) => format!("p.scene.pos.{}", component(axis)),
        Own::Pixel(Pixel::SceneNormal, axis) => format!("p.scene.normal.{}", component(axis)),
        Own::Pixel(Pixel::SceneDistance, _) => "p.scene.distance".into(),
        Own::Pixel(Pixel::SceneSky, _) => "p.scene.sky".into(),
    }
}

fn recall(recall: Recall, knot: &str) -> String {
    match recall {
        Recall::Column(column) => format!("number(p.state + (u32({knot}) + {column}u) * call.column_len)"),
        Recall::Kept(_) => "0.0".into(),
        Recall::Corner(slot) => {
            format!("number(p.attrs * 4u + u32({knot}) * {CORNER_LEN}u + {}u)", BEFORE_CORNERS + usize::from(slot))
        }
        Recall::Past(slot) => {
            format!("texel(p.past + u32({knot}) * {}u + {}u).{}", KNOT_LEN / 4, slot / 4, component(slot))
        }
    }
}

/// Statements, and an expression for each output.
pub(crate) fn write(kernel: &Kernel, places: Places) -> (String, Vec<String>) {
    let mut out = String::new();
    let texels = if places.row.is_none() { kernel.row.len().div_ceil(4) } else { 0 };
    // Writing to a string cannot fail.
    for texel in 0..texels {
        let _ = writeln!(out, "let row{texel} = texel(p.row + {texel}u);");
    }
    for (index, step) in kernel.steps.iter().enumerate() {
        let args = step.args.map(|arg| places.name(arg));
        let [a, b, _] = &args;
        let value = match step.action {
            Action::Op(op) => op.wgsl(&args),
            Action::Lookup(Lookup::Ground) => format!("ground({a}, {b})"),
            Action::Lookup(Lookup::Roof) => format!("roof({a}, {b})"),
            Action::Lookup(Lookup::Drift(axis)) => format!("drift({a}).{}", component(axis)),
            Action::Random => format!("random(p.identity, u32({a}))"),
            Action::Fetch(picture) => places.fetch(picture, &args),
            Action::Channel(channel) => format!("{a}.{}", component(channel)),
            Action::Own(own) => read(own),
            Action::Recall(table) => recall(table, a),
            // What is shared reaches a kernel through its row, and state is simulated on the CPU.
            Action::Shared { .. } | Action::FreshRandom => "0.0".into(),
        };
        let _ = writeln!(out, "let v{index} = {value};");
    }
    (out, kernel.outputs.iter().map(|&output| places.name(output)).collect())
}
