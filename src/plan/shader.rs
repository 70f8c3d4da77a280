//! Joins the WGSL files, a few constants and a call's formulas into one shader.

use super::fields;
use super::pipeline::{DepthTest, PipelineDesc, SceneDepth, ScenerySource, TerrainSource};
use super::uniforms::{LITERALS, procedural_places};
use crate::formula::graph::Action;
use crate::formula::inputs::{Pixel, Varying};
use crate::formula::wgsl::{self, Places};
use crate::primitive::field::GLOW;
use crate::primitive::{Blend, Kind, Orientation};
use crate::trace::procedural::Procedural;
use crate::trace::{Call, CornerFunction};

impl SceneDepth {
    fn wgsl(self) -> String {
        let (texture, samples) = match self {
            SceneDepth::None => return include_str!("wgsl/no_depth.wgsl").into(),
            SceneDepth::Single => ("texture_2d", 1),
            SceneDepth::Multisampled(samples) => ("texture_multisampled_2d", samples),
        };
        let binding = format!("@group(2) @binding(0) var scene_depth: {texture}<f32>;\n");
        format!("{binding}const DEPTH_SAMPLES = {samples};\n{}", include_str!("wgsl/soft.wgsl"))
    }
}

impl PipelineDesc {
    /// It has the entry points `vertex` and `fragment`.
    pub(crate) fn wgsl(&self) -> String {
        let own = match self.call.as_deref() {
            None => include_str!("wgsl/mesh.wgsl").into(),
            Some(call) if self.is_light() => particles(call, self.terrain) + &light(self),
            Some(call @ Call { procedural: None, .. }) => {
                particles(call, self.terrain) + include_str!("wgsl/plain.wgsl")
            }
            Some(call @ Call { procedural: Some(procedural), .. }) => {
                particles(call, self.terrain) + &pixels(call, procedural, self)
            }
        };
        let is_solid = self.blend == Blend::Solid;
        let flags = [
            ("LINEAR_TARGET", self.is_linear),
            ("LOG_DEPTH", self.has_log_depth),
            ("SOLID", is_solid),
            ("CACHED_TEXTURE", self.is_cached_texture),
        ];
        let flags = flags.map(|(name, on)| format!("const {name} = {on};\n")).concat();
        let cut = if is_solid { "if out.color.a < 0.5 { discard; } out.color /= out.color.a;" } else { "" };
        // Writing a depth turns off the early depth test, so only those that must do it.
        let (returned, result) = if self.has_log_depth || self.scenery == ScenerySource::LaidOnGround {
            ("Fragment", "Fragment(out.color, stored_depth(out.z))")
        } else {
            ("@location(0) vec4f", "out.color")
        };
        let fragment = &format!(
            "@fragment fn fragment(in: Varyings) -> {returned} {{ var out = shade_pixel(in); {cut} return {result}; }}"
        );
        [&flags, include_str!("../srgb.wgsl"), include_str!("wgsl/view.wgsl"), &self.scene_depth.wgsl(), &own, fragment]
            .concat()
    }
}

fn particles(call: &Call, terrain: TerrainSource) -> String {
    let (style, spec) = (&call.style, call.style.kind.spec());
    let is_normal = |action| matches!(action, Action::Varying(Varying::Pixel(Pixel::Normal, _)));
    let flags = [
        ("HAS_FIELDS", terrain != TerrainSource::Triangles),
        ("HAS_EDGES", spec.has_width),
        ("SEGMENTED", call.corner_function.is_some()),
        ("NEEDS_NORMAL", call.procedural.as_ref().is_some_and(|procedural| procedural.kernel.does(is_normal))),
        ("HAS_MODEL", style.kind == Kind::Mesh),
        ("FULL_SCREEN", spec.is_full_screen),
        ("IS_AMONG_SCENERY", style.depth_test && !spec.is_full_screen),
        ("TEXTURED", style.texture.is_some() || style.kind == Kind::Mesh),
        ("TILED", style.is_tiled()),
        ("SCREEN", style.screen),
        ("LIT", style.lit),
        ("FOG", style.fog),
        ("GLOWS", style.has(GLOW)),
        ("COVERS", matches!(style.blend, Blend::Alpha | Blend::Solid)),
        ("UPRIGHT", style.orientation == Orientation::Upright),
        ("ON_GROUND", style.orientation == Orientation::Ground),
        ("HAS_NORMAL", style.orientation == Orientation::Normal),
    ];
    let (mut steps, outputs) = wgsl::write(&call.kernel, Places { spill: LITERALS, ..Places::default() });
    let (to_pixels, to_corners) = outputs[style.kind.len()..].split_at(call.carried_to_pixels());
    for (owner, values) in [("carried", to_pixels), ("spot.carried", to_corners)] {
        for (place, value) in values.iter().enumerate() {
            steps += &format!("{owner}.v{}[{}] = {value};\n", place / 4, place % 4);
        }
    }
    if call.corner_function.is_some() {
        steps += "begin_corners(p);\n";
    }
    [
        &*flags.map(|(name, on)| format!("const {name} = {on};\n")).concat(),
        &format!("const LITERAL_VECTORS = {};\n", LITERALS / 4),
        include_str!("wgsl/maths.wgsl"),
        include_str!("wgsl/world.wgsl"),
        if terrain == TerrainSource::Fields {
            include_str!("wgsl/no_clipmap.wgsl")
        } else {
            include_str!("wgsl/clipmap.wgsl")
        },
        include_str!("wgsl/particles.wgsl"),
        include_str!("wgsl/lamps.wgsl"),
        &call.corner_function.as_ref().map(|corner_function| corners(call, corner_function)).unwrap_or_default(),
        spec.segments.as_ref().filter(|_| call.corner_function.is_some()).map_or(spec.wgsl, |segments| segments.wgsl),
        &fields::declare(style),
        &format!("fn evaluate(p: Particle) -> Fields {{\n{steps}return {};\n}}\n", fields::construct(style, &outputs)),
    ]
    .concat()
}

fn corners(call: &Call, corner_function: &CornerFunction) -> String {
    let places = Places { literals: call.kernel.literals.len(), spill: LITERALS, ..Places::default() };
    let (steps, out) = wgsl::write(&corner_function.kernel, places);
    let (instance_data, carried) = (
        (corner_function.instance_offset - call.instance_offset) / 4,
        corner_function.kernel.carried.len().div_ceil(4).max(1),
    );
    let corner = format!(
        "CornerFunction(vec3({}), vec4({}), {})",
        out[..3].join(", "),
        out[3..7].join(", "),
        out[7..].join(", ")
    );
    [
        &*format!("const CORNER_INSTANCE_OFFSET = {instance_data}u;\n"),
        &format!(
            "struct CarriedToCorners {{ {} }}\n",
            (0..carried).map(|place| format!("v{place}: vec4f, ")).collect::<String>()
        ),
        include_str!("wgsl/segments.wgsl"),
        &format!("fn corner_function(p: Spot) -> CornerFunction {{\n{steps}return {corner};\n}}\n"),
    ]
    .concat()
}

fn pixels(call: &Call, procedural: &Procedural, desc: &PipelineDesc) -> String {
    let is_behind = call.style.depth_test || desc.depth_test == DepthTest::Behind;
    let (steps, outputs) = wgsl::write(&procedural.kernel, procedural_places(call, procedural));
    per_pixel(desc, is_behind, (procedural.instance_offset - call.instance_offset) / 4)
        + &format!("fn procedural(p: Pixel) -> vec4f {{\n{steps}return vec4({});\n}}\n", outputs.join(", "))
}

fn light(desc: &PipelineDesc) -> String {
    let has_color = desc.reads_scene_color();
    let behind = if has_color { "scene_color(p, vec2(0.0)).rgb" } else { "vec3(0.0)" };
    per_pixel(desc, false, 0)
        + &format!("const HAS_SCENE_COLOR = {has_color};\nfn color_behind(p: Pixel) -> vec3f {{ return {behind}; }}\n")
        + include_str!("../primitive/light/pixel.wgsl")
}

/// All but `procedural`.
fn per_pixel(desc: &PipelineDesc, is_behind: bool, instance_offset: usize) -> String {
    [
        &*format!(
            "const BEHIND_SCENERY = {is_behind};\nconst LAID_ON_GROUND = {};\nconst PIXEL_INSTANCE_OFFSET = {instance_offset}u;\n",
            desc.scenery == ScenerySource::LaidOnGround,
        ),
        include_str!("wgsl/procedural.wgsl"),
        match desc.scenery {
            ScenerySource::Sky => include_str!("wgsl/sky.wgsl"),
            ScenerySource::Depth => include_str!("wgsl/depth.wgsl"),
            ScenerySource::Ground | ScenerySource::LaidOnGround => include_str!("wgsl/ground.wgsl"),
        },
        if desc.reads_scene_color() { include_str!("wgsl/scene_color.wgsl") } else { "" },
    ]
    .concat()
}
