//! Joins the WGSL files, a few constants and a call's formulas into one shader.

use super::fields;
use super::recipe::{DepthTest, Recipe, SceneDepth, Scenery};
use super::uniforms::{LITERALS, paint_places};
use crate::formula::wgsl::{self, Places};
use crate::primitive::field::GLOW;
use crate::primitive::{Blend, Kind, Orientation, Topology};
use crate::trace::Call;
use crate::trace::paint::Paint;

impl SceneDepth {
    fn wgsl(self) -> String {
        let (texture, samples) = match self {
            SceneDepth::None => return "fn softness(at: vec4f, metres: f32) -> f32 { return 1.0; }\n".into(),
            SceneDepth::Single => ("texture_2d", 1),
            SceneDepth::Multisampled(samples) => ("texture_multisampled_2d", samples),
        };
        let binding = format!("@group(2) @binding(0) var scene_depth: {texture}<f32>;\n");
        format!("{binding}const DEPTH_SAMPLES = {samples};\n{}", include_str!("wgsl/soft.wgsl"))
    }
}

impl Recipe {
    /// It has the entry points `vertex` and `fragment`.
    pub(crate) fn wgsl(&self) -> String {
        let own = match self.call.as_deref() {
            None => include_str!("wgsl/mesh.wgsl").into(),
            Some(call @ Call { paint: None, .. }) => particles(call) + include_str!("wgsl/plain.wgsl"),
            Some(call @ Call { paint: Some(paint), .. }) => particles(call) + &pixels(call, paint, self),
        };
        let linear = format!("const LINEAR_TARGET = {};\n", self.is_linear);
        [&linear, include_str!("wgsl/view.wgsl"), &self.scene_depth.wgsl(), &own].concat()
    }
}

fn particles(call: &Call) -> String {
    let style = &call.style;
    let flags = [
        ("LINE", style.kind == Kind::Line),
        ("TEXTURED", style.texture.is_some()),
        ("TILED", style.is_tiled()),
        ("SCREEN", style.screen),
        ("LIT", style.lit),
        ("FOG", style.fog),
        ("GLOWS", style.has(GLOW)),
        ("COVERS", style.blend == Blend::Alpha),
        ("UPRIGHT", style.orientation == Orientation::Upright),
        ("ON_GROUND", style.orientation == Orientation::Ground),
        ("HAS_NORMAL", style.orientation == Orientation::Normal),
    ];
    let Topology { columns, rows } = call.topology;
    let (mut steps, outputs) = wgsl::write(&call.kernel, Places { spill: LITERALS, ..Places::default() });
    for (place, value) in outputs[style.kind.len()..].iter().enumerate() {
        steps += &format!("carried[{}][{}] = {value};\n", place / 4, place % 4);
    }
    [
        &*flags.map(|(name, on)| format!("const {name} = {on};\n")).concat(),
        &format!("const LITERAL_VECTORS = {};\nconst CELLS = vec2({columns}u, {rows}u);\n", LITERALS / 4),
        include_str!("wgsl/maths.wgsl"),
        include_str!("wgsl/world.wgsl"),
        include_str!("wgsl/particles.wgsl"),
        match style.kind {
            Kind::Line => include_str!("wgsl/line.wgsl"),
            Kind::Quad => include_str!("wgsl/quad.wgsl"),
            Kind::Fill => include_str!("wgsl/fill.wgsl"),
        },
        &fields::declare(style),
        &format!("fn evaluate(p: Particle) -> Fields {{\n{steps}return {};\n}}\n", fields::construct(style, &outputs)),
    ]
    .concat()
}

fn pixels(call: &Call, paint: &Paint, recipe: &Recipe) -> String {
    let (scenery, is_behind) = (recipe.scenery, call.style.depth_test || recipe.depth_test == DepthTest::Behind);
    let (steps, outputs) = wgsl::write(&paint.kernel, paint_places(call, paint));
    [
        &*format!(
            "const BEHIND_SCENERY = {is_behind};\nconst PAINT_ROW = {}u;\n",
            (paint.row_start - call.row_start) / 4
        ),
        include_str!("wgsl/painted.wgsl"),
        match scenery {
            Scenery::Sky => include_str!("wgsl/sky.wgsl"),
            Scenery::Depth => include_str!("wgsl/depth.wgsl"),
            Scenery::Ground | Scenery::LaidOnGround => include_str!("wgsl/ground.wgsl"),
        },
        if paint.reads_picture { include_str!("wgsl/picture.wgsl") } else { "" },
        &format!("fn paint(p: Pixel) -> vec4f {{\n{steps}return vec4({});\n}}\n", outputs.join(", ")),
        match scenery {
            Scenery::LaidOnGround => "@fragment fn fragment(in: Varyings) -> Painted { return paint_pixel(in); }\n",
            _ => "@fragment fn fragment(in: Varyings) -> @location(0) vec4f { return paint_pixel(in).color; }\n",
        },
    ]
    .concat()
}
