//! Joins the WGSL files, a few constants and a call's formulas into one shader.

use super::fields;
use super::recipe::{DepthTest, Recipe, SceneDepth, ScenerySource};
use super::uniforms::{LITERALS, paint_places};
use crate::formula::graph::Action;
use crate::formula::inputs::{Own, Pixel};
use crate::formula::wgsl::{self, Places};
use crate::primitive::field::GLOW;
use crate::primitive::{Blend, Kind, Orientation};
use crate::trace::paint::Paint;
use crate::trace::{Bend, Call};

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
    let is_normal = |action| matches!(action, Action::Own(Own::Pixel(Pixel::Normal, _)));
    let flags = [
        ("LINE", style.kind == Kind::Line),
        ("BENT", call.bend.is_some()),
        ("NEEDS_NORMAL", call.paint.as_ref().is_some_and(|paint| paint.kernel.does(is_normal))),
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
    let (mut steps, outputs) = wgsl::write(&call.kernel, Places { spill: LITERALS, ..Places::default() });
    let (to_paint, to_corners) = outputs[style.kind.len()..].split_at(call.carried_to_paint());
    for (array, values) in [("carried", to_paint), ("spot.carried", to_corners)] {
        for (place, value) in values.iter().enumerate() {
            steps += &format!("{array}[{}][{}] = {value};\n", place / 4, place % 4);
        }
    }
    if call.bend.is_some() {
        steps += "begin_bending(p);\n";
    }
    [
        &*flags.map(|(name, on)| format!("const {name} = {on};\n")).concat(),
        &format!("const LITERAL_VECTORS = {};\n", LITERALS / 4),
        include_str!("wgsl/maths.wgsl"),
        include_str!("wgsl/world.wgsl"),
        include_str!("wgsl/particles.wgsl"),
        &call.bend.as_ref().map(|bend| corners(call, bend)).unwrap_or_default(),
        match (style.kind, &call.bend) {
            (Kind::Line, None) => include_str!("wgsl/line.wgsl"),
            (Kind::Line, Some(_)) => include_str!("wgsl/bent_line.wgsl"),
            (Kind::Quad, None) => include_str!("wgsl/quad.wgsl"),
            (Kind::Quad, Some(_)) => include_str!("wgsl/bent_quad.wgsl"),
            (Kind::Fill, _) => include_str!("wgsl/fill.wgsl"),
        },
        &fields::declare(style),
        &format!("fn evaluate(p: Particle) -> Fields {{\n{steps}return {};\n}}\n", fields::construct(style, &outputs)),
    ]
    .concat()
}

fn corners(call: &Call, bend: &Bend) -> String {
    let places = Places { literals: call.kernel.literals.len(), spill: LITERALS, ..Places::default() };
    let (steps, out) = wgsl::write(&bend.kernel, places);
    let (row, carried) = ((bend.row_start - call.row_start) / 4, bend.kernel.carried.len().div_ceil(4).max(1));
    let corner =
        format!("Bend(vec3({}), vec4({}), {})", out[..3].join(", "), out[3..7].join(", "), out[7..].join(", "));
    [
        &*format!("const BEND_ROW = {row}u;\nconst CARRIED_TO_CORNERS = {carried};\n"),
        include_str!("wgsl/bent.wgsl"),
        &format!("fn bend(p: Spot) -> Bend {{\n{steps}return {corner};\n}}\n"),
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
            ScenerySource::Sky => include_str!("wgsl/sky.wgsl"),
            ScenerySource::Depth => include_str!("wgsl/depth.wgsl"),
            ScenerySource::Ground | ScenerySource::LaidOnGround => include_str!("wgsl/ground.wgsl"),
        },
        if paint.reads_picture { include_str!("wgsl/picture.wgsl") } else { "" },
        &format!("fn paint(p: Pixel) -> vec4f {{\n{steps}return vec4({});\n}}\n", outputs.join(", ")),
        match scenery {
            ScenerySource::LaidOnGround => {
                "@fragment fn fragment(in: Varyings) -> Painted { return paint_pixel(in); }\n"
            }
            _ => "@fragment fn fragment(in: Varyings) -> @location(0) vec4f { return paint_pixel(in).color; }\n",
        },
    ]
    .concat()
}
