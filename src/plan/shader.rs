//! Joins the WGSL files, a few constants and a call's formulas into one shader.

use std::sync::Arc;

use super::uniforms::LITERALS;
use super::{Target, fields};
use crate::formula::wgsl;
use crate::primitive::{Blend, Kind, Orientation, Style, Topology};
use crate::trace::Call;

/// What a shader knows of the scenery's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SceneDepth {
    None,
    Single,
    #[allow(dead_code, reason = "OpenGL's is always resolved")]
    Multisampled,
}

impl SceneDepth {
    fn wgsl(self) -> String {
        let texture = match self {
            SceneDepth::None => return "fn softness(at: vec4f, metres: f32) -> f32 { return 1.0; }\n".into(),
            SceneDepth::Single => "texture_2d",
            SceneDepth::Multisampled => "texture_multisampled_2d",
        };
        format!("@group(2) @binding(0) var scene_depth: {texture}<f32>;\n{}", include_str!("wgsl/soft.wgsl"))
    }
}

/// Equal for recipes whose WGSL is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ShaderKey {
    call: Option<(u64, Style, Topology)>,
    is_linear: bool,
    scene_depth: SceneDepth,
}

/// A shader, and the state that it is drawn with.
#[derive(Clone)]
pub(crate) struct Recipe {
    /// `None` for the one that draws the CPU's triangles.
    pub call: Option<Arc<Call>>,
    pub blend: Blend,
    pub depth_test: bool,
    pub scene_depth: SceneDepth,
    is_linear: bool,
}

impl Recipe {
    pub(crate) fn mesh(blend: Blend, depth_test: bool, soft: bool, target: &Target) -> Recipe {
        let scene_depth = if soft { target.scene_depth } else { SceneDepth::None };
        Recipe { call: None, blend, depth_test, scene_depth, is_linear: target.is_linear }
    }

    pub(super) fn particles(call: &Arc<Call>, target: &Target) -> Recipe {
        let Style { blend, depth_test, soft, .. } = call.style;
        Recipe { call: Some(call.clone()), ..Recipe::mesh(blend, depth_test, soft, target) }
    }

    pub(crate) fn key(&self) -> ShaderKey {
        let call = self.call.as_ref().map(|call| {
            (call.kernel.shape, Style { texture: call.style.texture.and(Some(0)), ..call.style }, call.topology)
        });
        ShaderKey { call, is_linear: self.is_linear, scene_depth: self.scene_depth }
    }

    /// It has the entry points `vertex` and `fragment`.
    pub(crate) fn wgsl(&self) -> String {
        let own = self.call.as_deref().map_or_else(|| include_str!("wgsl/mesh.wgsl").into(), particles);
        let linear = format!("const LINEAR_TARGET = {};\n", self.is_linear);
        [&linear, include_str!("wgsl/view.wgsl"), &self.scene_depth.wgsl(), &own].concat()
    }
}

fn particles(call: &Call) -> String {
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
    let Topology { columns, rows } = call.topology;
    let (steps, outputs) = wgsl::write(&call.kernel, LITERALS as u32);
    [
        &*flags.map(|(name, on)| format!("const {name} = {on};\n")).concat(),
        &format!("const LITERAL_VECTORS = {};\nconst CELLS = vec2({columns}u, {rows}u);\n", LITERALS / 4),
        include_str!("wgsl/maths.wgsl"),
        include_str!("wgsl/world.wgsl"),
        include_str!("wgsl/particles.wgsl"),
        if style.kind == Kind::Line { include_str!("wgsl/line.wgsl") } else { include_str!("wgsl/quad.wgsl") },
        &fields::declare(style),
        &format!("fn evaluate(p: Particle) -> Fields {{\n{steps}return {};\n}}\n", fields::construct(style, &outputs)),
    ]
    .concat()
}
