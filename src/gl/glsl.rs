//! From the plan's WGSL to GLSL.

use naga::back::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::textures::Unit;

/// The uniform that is 1 where the image is to be upside down.
pub(super) const FLIP: &str = "mizzle_flip";

/// The names that naga gave, since GLSL 3.30 cannot say where they are bound.
#[derive(Default)]
pub(super) struct Bindings {
    pub blocks: Vec<(String, u32)>,
    pub textures: Vec<(String, Unit)>,
}

/// The vertex shader and the fragment shader.
pub(super) fn translate(wgsl: &str, is_es: bool) -> Result<([String; 2], Bindings), Box<dyn std::error::Error>> {
    let whole = naga::front::wgsl::parse_str(wgsl)?;
    let options = glsl::Options {
        version: if is_es {
            glsl::Version::Embedded { version: 300, is_webgl: true }
        } else {
            glsl::Version::Desktop(330)
        },
        // The host's projection is OpenGL's already, so Y is not flipped and depth is not remapped.
        writer_flags: glsl::WriterFlags::empty(),
        ..Default::default()
    };
    let (mut sources, mut bindings) = ([String::new(), String::new()], Bindings::default());
    let stages = [(naga::ShaderStage::Vertex, "vertex"), (naga::ShaderStage::Fragment, "fragment")];
    for (source, (shader_stage, name)) in sources.iter_mut().zip(stages) {
        // naga would write the other stage's functions too, and a vertex shader has no derivatives.
        let mut module = whole.clone();
        module.entry_points.retain(|entry| entry.stage == shader_stage);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)?;
        let stage = glsl::PipelineOptions { shader_stage, entry_point: name.into(), multiview: None };
        let found = glsl::Writer::new(&mut *source, &module, &info, &options, &stage, Default::default())?.write()?;
        if shader_stage == naga::ShaderStage::Vertex {
            *source = source.replace("void main()", "void upright_main()");
            *source += &format!(
                "uniform float {FLIP};\nvoid main() {{ upright_main(); gl_Position.y *= 1.0 - 2.0 * {FLIP}; }}\n"
            );
        }
        for (variable, name) in found.uniforms {
            bindings.blocks.extend(module.global_variables[variable].binding.map(|place| (name, place.binding)));
        }
        for (name, mapping) in found.texture_mapping {
            let own_name = module.global_variables[mapping.texture].name.as_deref().unwrap_or_default();
            bindings.textures.push((name, Unit::named(own_name)));
        }
    }
    Ok((sources, bindings))
}
