//! Writes a kernel in WGSL. Only numbers and fixed text go into it, never a name from a script.

use std::fmt::Write;

use super::graph::Action;
use super::inputs::{BEFORE_CORNERS, CORNER_LEN, Lookup, POSE_SLOTS, Pixel, TableRead, TextureSource, Varying};
use super::kernel::{Kernel, Operand};
use crate::model::surface::SLOT_LEN;
use crate::past::KNOT_LEN;

/// The numbers that say where a sheet's frames lie.
pub(crate) const SHEET_LEN: usize = 6;

/// Where a kernel's inputs start among the numbers of its call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places {
    pub literals: usize,
    pub sheets: usize,
    /// `None` if each instance has its own, in the data.
    pub instance_data: Option<usize>,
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
        match (operand, self.instance_data) {
            (Operand::Literal(at), _) => self.number(self.literals + at as usize),
            (Operand::InstanceData(at), Some(instance_data)) => self.number(instance_data + at as usize),
            (Operand::InstanceData(at), None) => format!("instance{}.{}", at / 4, component(at as usize)),
            (Operand::Step(at), _) => format!("v{at}"),
        }
    }

    fn fetch(&self, source: TextureSource, [a, b, c]: &[String; 3]) -> String {
        let TextureSource::Texture { index, is_sheet } = source else {
            return format!("scene_color(p, vec2({a}, {b}))");
        };
        let from = format!("texture{index}, sampler{index}, vec2({a}, {b}), p.bias");
        if !is_sheet {
            return format!("textureSampleBias({from})");
        }
        let sheet = (0..SHEET_LEN).map(|at| self.number(self.sheets + usize::from(index) * SHEET_LEN + at));
        let sheet: Vec<String> = sheet.collect();
        format!("sample_sheet({from}, {c}, vec4({}), vec2({}))", sheet[..4].join(", "), sheet[4..].join(", "))
    }
}

fn read(own: Varying) -> String {
    match own {
        Varying::Age => "p.age".into(),
        Varying::Life => "p.life".into(),
        Varying::Index => "p.index".into(),
        Varying::Origin(axis) => format!("p.origin.{}", component(axis)),
        Varying::Attr(slot) => format!("texel(p.attrs + {}u).{}", slot / 4, component(slot)),
        Varying::Pose(slot) => {
            format!("texel(p.attrs - {}u).{}", POSE_SLOTS / 4 - usize::from(slot / 4), component(slot))
        }
        Varying::Carried(slot) => format!("p.carried.v{}.{}", slot / 4, component(slot)),
        Varying::Corner(axis) => format!("p.corner.{}", component(axis)),
        Varying::State(_) | Varying::Step => "0.0".into(),
        Varying::Pixel(Pixel::Uv, axis) => format!("p.uv.{}", component(axis)),
        Varying::Pixel(Pixel::Screen, axis) => format!("p.screen.{}", component(axis)),
        Varying::Pixel(Pixel::Pos, axis) => format!("p.pos.{}", component(axis)),
        Varying::Pixel(Pixel::Normal, axis) => format!("p.normal.{}", component(axis)),
        Varying::Pixel(Pixel::Ray, axis) => format!("p.ray.{}", component(axis)),
        Varying::Pixel(Pixel::ScenePos, axis) => format!("p.scene.pos.{}", component(axis)),
        Varying::Pixel(Pixel::SceneNormal, axis) => format!("p.scene.normal.{}", component(axis)),
        Varying::Pixel(Pixel::SceneDistance, _) => "p.scene.distance".into(),
        Varying::Pixel(Pixel::SceneSky, _) => "p.scene.sky".into(),
        Varying::Pixel(Pixel::SceneHasEffects, _) => "view.picture_is_fresh".into(),
    }
}

fn read_table(read_table: TableRead, knot: &str) -> String {
    match read_table {
        TableRead::Column(column) => format!("number(p.state + (u32({knot}) + {column}u) * call.column_len)"),
        TableRead::StateValue(_) => "0.0".into(),
        TableRead::Corner(slot) => {
            format!("number(p.attrs * 4u + u32({knot}) * {CORNER_LEN}u + {}u)", BEFORE_CORNERS + usize::from(slot))
        }
        TableRead::Past(slot) => {
            format!("texel(p.past + u32({knot}) * {}u + {}u).{}", KNOT_LEN / 4, slot / 4, component(slot))
        }
    }
}

/// Statements, and an expression for each output.
pub(crate) fn write(kernel: &Kernel, places: Places) -> (String, Vec<String>) {
    let mut out = String::new();
    let texels = if places.instance_data.is_none() { kernel.instance_data.len().div_ceil(4) } else { 0 };
    // Writing to a string cannot fail.
    for texel in 0..texels {
        let _ = writeln!(out, "let instance{texel} = texel(p.instance_data + {texel}u);");
    }
    for (index, step) in kernel.steps.iter().enumerate() {
        let args = step.args.map(|arg| places.name(arg));
        let [a, b, c] = &args;
        let value = match step.action {
            Action::Op(op) => op.wgsl(&args),
            Action::Lookup(Lookup::Ground) => format!("ground({a}, {b})"),
            Action::Lookup(Lookup::Roof) => format!("roof({a}, {b})"),
            Action::Lookup(Lookup::Water) => format!("water_level({a}, {b})"),
            Action::Lookup(Lookup::SurfaceBelow) => format!("surface_below(vec3f({a}, {c}, {b}))"),
            Action::Lookup(Lookup::Indoors) => format!("indoors(vec3f({a}, {c}, {b}))"),
            Action::Lookup(Lookup::Zone) => format!("in_zone(vec2f({a}, {b}), {c})"),
            Action::Lookup(Lookup::Surface(part)) => {
                format!("number(view.surfaces + u32(max({a}, 0.0)) * {SLOT_LEN}u + {part}u)")
            }
            Action::Lookup(Lookup::Drift(axis)) => format!("drift({a}).{}", component(axis)),
            Action::Random => format!("random(p.identity, u32({a}))"),
            Action::Fetch(source) => places.fetch(source, &args),
            Action::Channel(channel) => format!("{a}.{}", component(channel)),
            Action::Varying(own) => read(own),
            Action::TableRead(table) => read_table(table, a),
            // What is shared reaches a kernel through its instance data, and state is simulated on the CPU.
            Action::Shared { .. } | Action::FreshRandom | Action::Ray(_) | Action::Lookup(Lookup::SurfaceStart) => {
                "0.0".into()
            }
        };
        let _ = writeln!(out, "let v{index} = {value};");
    }
    (out, kernel.outputs.iter().map(|&output| places.name(output)).collect())
}
