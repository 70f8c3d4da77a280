//! A whole Godot shader: its modes, its uniforms, and the `vertex` and `fragment` that call the translated ones.

use std::collections::BTreeSet;
use std::fmt::Write;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Binding, BuiltIn, Interpolation, Module, StructMember, TypeInner};

use super::language::{Failure, Writer, whole_words};
use super::{Surface, WIDTH, layout};
use crate::plan::{DepthTest, PipelineDesc};
use crate::primitive::Blend;
use crate::unique_id;

/// How a texture is sampled, which in Godot is a part of the shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Whether it is not smoothed.
    pub is_nearest: bool,
    /// Whether it wraps round.
    pub repeats: bool,
}

/// What about a surface changes a shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Dialect {
    Canvas,
    Spatial,
    /// Compatibility takes a colour to linear and back, by two approximations that do not undo each other.
    RoundTrip,
    /// Compatibility maps tones before it blends, if it maps them at all. Colours must then not be premultiplied, and a
    /// factor would be mapped too, so it darkens with black and loses its tint.
    ToneMapped,
}

impl Dialect {
    pub(super) fn of(surface: Surface) -> Dialect {
        match surface {
            Surface::Spatial { headroom: None, .. } => Dialect::ToneMapped,
            Surface::Spatial { is_linear: false, .. } => Dialect::RoundTrip,
            Surface::Spatial { .. } => Dialect::Spatial,
            Surface::Canvas { .. } | Surface::Cached => Dialect::Canvas,
        }
    }
}

/// A shader in Godot's language, but for how it samples its textures.
pub struct Shader {
    /// Never the same for two shaders.
    pub id: u64,
    head: String,
    body: String,
    textures: BTreeSet<String>,
    /// Whether Godot draws it among the opaque things.
    pub(super) is_opaque: bool,
    pub(super) literal_vectors: usize,
    /// The places of the words that are whole numbers.
    pub(super) whole_in_view: Vec<usize>,
    pub(super) whole_in_call: Vec<usize>,
}

impl Shader {
    pub(super) fn new(desc: &PipelineDesc, dialect: Dialect) -> Result<Shader, String> {
        translate(desc, dialect).map_err(|error| error.to_string())
    }

    /// `samplings` are for `texture0` and those after it.
    pub fn code(&self, samplings: &[Sampling]) -> String {
        let mut code = self.head.clone();
        for name in &self.textures {
            let (kind, hints) = match name.as_str() {
                "scene_depth" => ("sampler2D", "hint_depth_texture, filter_nearest".into()),
                "scene_color_texture" => ("sampler2D", "hint_screen_texture, filter_nearest".into()),
                "clipmap" => ("sampler2DArray", "filter_nearest".into()),
                _ if let Some(place) = name.strip_prefix("texture").and_then(|place| place.parse::<usize>().ok()) => {
                    let own = samplings.get(place).copied().unwrap_or_default();
                    let filter = if own.is_nearest { "nearest" } else { "linear" };
                    let repeat = if own.repeats { "enable" } else { "disable" };
                    ("sampler2D", format!("hint_default_white, filter_{filter}_mipmap, repeat_{repeat}"))
                }
                _ => ("sampler2D", "filter_nearest".into()),
            };
            let _ = writeln!(code, "uniform highp {kind} {name} : {hints};");
        }
        code + &self.body
    }
}

fn modes(desc: &PipelineDesc, dialect: Dialect) -> String {
    let blend = match desc.blend {
        _ if desc.is_cached_texture => "blend_disabled",
        Blend::Solid => "blend_mix",
        Blend::Add if dialect == Dialect::ToneMapped => "blend_add",
        _ if dialect == Dialect::ToneMapped => "blend_mix",
        Blend::Alpha | Blend::Add => "blend_premul_alpha",
        Blend::Multiply => "blend_mul",
    };
    if dialect == Dialect::Canvas {
        return format!("shader_type canvas_item;\nrender_mode unshaded, skip_vertex_transform, {blend};\n");
    }
    // A function that is tested as behind the scenery leaves the sky alone by itself.
    let test = if desc.depth_test == DepthTest::InFront { "" } else { ", depth_test_disabled" };
    let draw = if desc.blend == Blend::Solid { "depth_draw_opaque" } else { "depth_draw_never" };
    format!(
        "shader_type spatial;\nrender_mode unshaded, skip_vertex_transform, cull_disabled, fog_disabled, shadows_disabled, \
         {blend}, {draw}{test};\n"
    )
}

/// Godot turns the image over for some targets, and Compatibility's depth runs from −1.
const PLACE_IN_3D: &str = "
position.z += CLIP_SPACE_FAR * (position.w - position.z);
POSITION = vec4(position.x, position.y * sign(PROJECTION_MATRIX[1][1]), position.zw);
VERTEX = vec3(0.0, 0.0, -1.0);
";
const PLACE_IN_2D: &str = "
vec2 pixel = (position.xy / position.w * vec2(0.5, -0.5) + 0.5) * own.zw;
VERTEX = (inverse(CANVAS_MATRIX) * vec4(pixel, 0.0, 1.0)).xy;
";

/// Finds the colour that comes back from Compatibility's round trip as the one that is wanted, by Newton's method.
const BEFORE_ROUND_TRIP: &str = "
vec3 wanted = pow((max(color.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
color.rgb = max(color.rgb, 0.04);
for (int turn = 0; turn < 2; turn++) {
vec3 got = color.rgb * (color.rgb * (color.rgb * 0.305306011 + 0.682171111) + 0.012522878);
color.rgb -= (got - wanted) / (color.rgb * (color.rgb * 0.915918033 + 1.364342222) + 0.012522878);
}
";

/// The plan's colours are premultiplied.
fn output(desc: &PipelineDesc, dialect: Dialect) -> String {
    let headroom = format!("table_at(header + {}).y", layout::CALL_TEXELS);
    let blended = match (desc.blend, dialect) {
        _ if desc.is_cached_texture => "",
        (Blend::Multiply, Dialect::ToneMapped) => {
            "color = vec4(vec3(0.0), max(color.a - dot(color.rgb, vec3(0.3, 0.59, 0.11)), 0.0));\n"
        }
        (Blend::Solid, _) | (_, Dialect::ToneMapped) => "color.rgb /= max(color.a, 1e-6);\n",
        (Blend::Multiply, _) => &format!("color = vec4((color.rgb + (1.0 - color.a)) * {headroom}, 1.0);\n"),
        (Blend::Add, _) => "color.a = 0.0;\n",
        (Blend::Alpha, _) => "",
    };
    let stored = match desc.blend {
        _ if dialect == Dialect::Canvas => "COLOR = color;\n",
        Blend::Solid => "ALBEDO = color.rgb;\n",
        _ => "ALBEDO = color.rgb;\nALPHA = color.a;\n",
    };
    [blended, if dialect == Dialect::RoundTrip { BEFORE_ROUND_TRIP } else { "" }, stored].concat()
}

fn members_of(module: &Module, ty: naga::Handle<naga::Type>) -> &[StructMember] {
    if let TypeInner::Struct { members, .. } = &module.types[ty].inner { members } else { &[] }
}

fn translate(desc: &PipelineDesc, dialect: Dialect) -> Result<Shader, Failure> {
    let is_spatial = dialect != Dialect::Canvas;
    let module = &naga::front::wgsl::parse_str(&desc.wgsl())?;
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module)?;
    let mut writer = Writer::new(module, &info);
    let [vertex, fragment] = [writer.entry("vertex")?, writer.entry("fragment")?];

    let (reading, inputs) = layout::reader(desc.call.is_some());
    let input = |binding: &Option<Binding>| match binding {
        Some(Binding::Location { location, .. }) => inputs[*location as usize],
        _ => "uint(VERTEX_ID)",
    };
    let mut arguments = Vec::new();
    for argument in &vertex.function.arguments {
        let members: Vec<_> = members_of(module, argument.ty).iter().map(|member| input(&member.binding)).collect();
        let whole = format!("{}({})", writer.type_name(argument.ty)?, members.join(", "));
        arguments.push(if members.is_empty() { input(&argument.binding).into() } else { whole });
    }

    // Godot has few varyings to spare, so those that carry nothing are left out.
    let carried = desc.call.as_ref().map_or(0, |call| if desc.is_light() { 8 } else { call.carried_to_pixels() });
    let is_empty = |name: &str| {
        name.strip_prefix("carried").and_then(|place| place.parse::<usize>().ok()).is_some_and(|at| 4 * at >= carried)
    };
    let varyings = vertex.function.result.as_ref().ok_or("the vertex shader returns nothing")?.ty;
    let (mut declared, mut stored, mut loaded) = (String::new(), String::new(), Vec::new());
    for (place, member) in members_of(module, varyings).iter().enumerate() {
        loaded.push(match member.binding {
            Some(Binding::BuiltIn(BuiltIn::Position { .. })) => {
                writeln!(stored, "vec4 position = made.m{place};")?;
                "FRAGCOORD".into()
            }
            _ if member.name.as_deref().is_some_and(is_empty) => "vec4(0.0)".into(),
            ref binding => {
                let is_flat =
                    matches!(binding, Some(Binding::Location { interpolation: Some(Interpolation::Flat), .. }));
                let (flat, kind) = (if is_flat { "flat " } else { "" }, writer.type_name(member.ty)?);
                writeln!(declared, "varying {flat}highp {kind} passed{place};")?;
                writeln!(stored, "passed{place} = made.m{place};")?;
                format!("passed{place}")
            }
        });
    }

    let name = writer.type_name(varyings)?;
    let returned = fragment.function.result.as_ref().ok_or("the fragment shader returns nothing")?.ty;
    let unpacking = match members_of(module, returned) {
        [] => "vec4 color = shaded;\n",
        _ => "vec4 color = shaded.m0;\nDEPTH = shaded.m1;\n",
    };
    let main = [
        &*format!("void vertex() {{\n{reading}"),
        &writer.call_from_outside(&vertex, "made", arguments)?,
        &stored,
        if is_spatial { PLACE_IN_3D } else { PLACE_IN_2D },
        "}\nvoid fragment() {\n",
        &writer.call_from_outside(&fragment, "shaded", vec![format!("{name}({})", loaded.join(", "))])?,
        unpacking,
        &output(desc, dialect),
        "}\n",
    ]
    .concat();

    let literal_vectors = writer.literal_vectors;
    let literals =
        if literal_vectors > 0 { format!("uniform vec4 literals[{literal_vectors}];\n") } else { String::new() };
    let common = format!(
        "uniform highp sampler2D table : filter_nearest;\nuniform int header;\n{literals}{declared}\
         vec4 table_at(int at) {{ return texelFetch(table, ivec2(at % {WIDTH}, at / {WIDTH}), 0); }}\n\
         float part_of(vec4 whole, int place) {{ return whole[place]; }}\n"
    );
    Ok(Shader {
        id: unique_id(),
        head: modes(desc, dialect),
        body: [&*common, &writer.structs()?, &writer.code, &main].concat(),
        is_opaque: is_spatial && desc.blend == Blend::Solid,
        textures: writer.textures,
        literal_vectors,
        whole_in_view: whole_words(module, "view"),
        whole_in_call: whole_words(module, "call"),
    })
}
