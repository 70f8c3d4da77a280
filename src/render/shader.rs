//! Joins the WGSL files, a few constants and a program's formulas into one shader.

use super::fields;
use super::uniforms::LITERALS;
use crate::formula::wgsl;
use crate::primitive::{Blend, Kind, Orientation};
use crate::trace::Call;

/// What a shader knows of the scenery's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum SceneDepth {
    None,
    Single,
    Multisampled,
}

impl SceneDepth {
    pub(super) fn of(view: Option<&wgpu::TextureView>) -> SceneDepth {
        match view.map(|view| view.texture().sample_count()) {
            None => SceneDepth::None,
            Some(1) => SceneDepth::Single,
            Some(_) => SceneDepth::Multisampled,
        }
    }

    pub(super) fn if_soft(self, soft: bool) -> SceneDepth {
        if soft { self } else { SceneDepth::None }
    }

    fn wgsl(self) -> String {
        let texture = match self {
            SceneDepth::None => return "fn softness(at: vec4f, metres: f32) -> f32 { return 1.0; }\n".into(),
            SceneDepth::Single => "texture_2d",
            SceneDepth::Multisampled => "texture_multisampled_2d",
        };
        format!("@group(2) @binding(0) var scene_depth: {texture}<f32>;\n{}", include_str!("soft.wgsl"))
    }
}

fn assemble(flags: &[(&str, bool)], format: wgpu::TextureFormat, depth: SceneDepth, parts: &[&str]) -> String {
    use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    let linear = format.is_srgb() || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat);
    let constants = flags
        .iter()
        .chain(&[("LINEAR_TARGET", linear)])
        .map(|(name, on)| format!("const {name} = {on};\n"))
        .collect::<String>();
    [&constants, include_str!("view.wgsl"), &depth.wgsl(), &parts.concat()].concat()
}

pub(super) fn mesh(format: wgpu::TextureFormat, depth: SceneDepth) -> String {
    assemble(&[], format, depth, &[include_str!("mesh.wgsl")])
}

pub(super) fn particles(call: &Call, format: wgpu::TextureFormat, depth: SceneDepth) -> String {
    let style = &call.style;
    let flags = [
        ("LINE", style.kind == Kind::Line),
        ("TEXTURED", style.texture.is_some()),
        ("SCREEN", style.screen),
        ("LIT", style.lit),
        ("FOG", style.fog),
        ("COVERS", style.blend == Blend::Alpha),
        ("UPRIGHT", style.orientation == Orientation::Upright),
        ("ON_GROUND", style.orientation == Orientation::Ground),
        ("HAS_NORMAL", style.orientation == Orientation::Normal),
    ];
    let literals = format!("const LITERAL_VECTORS = {};\n", LITERALS / 4);
    let (steps, outputs) = wgsl::write(&call.kernel, LITERALS as u32);
    let formulas =
        format!("fn evaluate(p: Particle) -> Fields {{\n{steps}return {};\n}}\n", fields::construct(style, &outputs));
    let corners = if style.kind == Kind::Line { include_str!("line.wgsl") } else { include_str!("quad.wgsl") };
    assemble(
        &flags,
        format,
        depth,
        &[
            &literals,
            include_str!("maths.wgsl"),
            include_str!("world.wgsl"),
            include_str!("particles.wgsl"),
            corners,
            &fields::declare(style),
            &formulas,
        ],
    )
}
