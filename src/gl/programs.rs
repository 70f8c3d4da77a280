//! Programs, which are started one in a frame and never waited for.

use glow::HasContext;

use super::context::Capabilities;
use super::glsl::{self, Bindings};
use crate::plan::{Cache, DepthTest, PipelineDesc, Readiness, SceneDepth, ShaderKey};
use crate::primitive::Blend;

/// A program, and the state that it is drawn with.
#[derive(Clone)]
pub(super) struct Shader {
    pub program: glow::Program,
    pub flip: Option<glow::UniformLocation>,
    pub blend: Blend,
    pub depth_test: DepthTest,
    pub reads_depth: bool,
    pub reads_scene_color: bool,
}

pub(super) enum Progress {
    Waiting,
    Linking { program: glow::Program, stages: [glow::Shader; 2], bindings: Bindings, frame: u64 },
    Ready(glow::Program, Option<glow::UniformLocation>),
    Refused(String),
}

pub(super) struct Programs {
    pub cache: Cache<ShaderKey, Progress>,
    is_es: bool,
    compiles_in_parallel: bool,
    waits: bool,
    frame: u64,
    /// Whether this frame has already paid for a shader.
    has_worked: bool,
}

impl Programs {
    pub(super) fn new(capabilities: &Capabilities, waits: bool) -> Programs {
        let Capabilities { is_es, compiles_in_parallel, .. } = *capabilities;
        Programs { cache: Cache::default(), is_es, compiles_in_parallel, waits, frame: 0, has_worked: false }
    }

    pub(super) unsafe fn begin_frame(&mut self, gl: &glow::Context) {
        self.frame += 1;
        self.has_worked = false;
        self.cache.sweep(|progress| progress.destroy(gl));
    }

    /// It may change the current program.
    pub(super) unsafe fn get(&mut self, gl: &glow::Context, desc: &PipelineDesc) -> Readiness<Shader> {
        let is_urgent = self.waits || desc.call.is_none();
        let progress = self.cache.get(desc.key(), desc, || Progress::Waiting);
        if matches!(progress, Progress::Waiting) && (is_urgent || !std::mem::replace(&mut self.has_worked, true)) {
            *progress = start(gl, desc, self.is_es, self.frame).unwrap_or_else(Progress::Refused);
        }
        if let Progress::Linking { program, stages, bindings, frame } = progress {
            // A driver that cannot be asked may still use a thread, and has had a frame for it.
            let is_done =
                || *frame < self.frame && (!self.compiles_in_parallel || gl.get_program_completion_status(*program));
            if is_urgent || is_done() {
                *progress = finish(gl, *program, *stages, bindings);
            }
        }
        match progress {
            Progress::Ready(program, flip) => Readiness::Ready(Shader {
                program: *program,
                flip: Option::clone(flip),
                blend: desc.blend,
                depth_test: desc.depth_test,
                reads_depth: desc.scene_depth != SceneDepth::None,
                reads_scene_color: desc.reads_scene_color(),
            }),
            Progress::Refused(why) => Readiness::Refused(why.clone()),
            Progress::Waiting | Progress::Linking { .. } => Readiness::Pending,
        }
    }

    pub(super) unsafe fn destroy(self, gl: &glow::Context) {
        self.cache.into_values().for_each(|progress| progress.destroy(gl));
    }
}

impl Progress {
    unsafe fn destroy(self, gl: &glow::Context) {
        if let Progress::Linking { stages, .. } = self {
            stages.into_iter().for_each(|stage| gl.delete_shader(stage));
        }
        if let Progress::Linking { program, .. } | Progress::Ready(program, _) = self {
            gl.delete_program(program);
        }
    }
}

unsafe fn start(gl: &glow::Context, desc: &PipelineDesc, is_es: bool, frame: u64) -> Result<Progress, String> {
    let (sources, bindings) = glsl::translate(&desc.wgsl(), is_es).map_err(|error| error.to_string())?;
    let program = gl.create_program()?;
    let stages = [gl.create_shader(glow::VERTEX_SHADER)?, gl.create_shader(glow::FRAGMENT_SHADER)?];
    for (stage, source) in stages.into_iter().zip(&sources) {
        gl.shader_source(stage, source);
        gl.compile_shader(stage);
        gl.attach_shader(program, stage);
    }
    gl.link_program(program);
    Ok(Progress::Linking { program, stages, bindings, frame })
}

unsafe fn finish(
    gl: &glow::Context,
    program: glow::Program,
    stages: [glow::Shader; 2],
    bindings: &Bindings,
) -> Progress {
    let refusal = (!gl.get_program_link_status(program))
        .then(|| stages.map(|stage| gl.get_shader_info_log(stage)).concat() + &gl.get_program_info_log(program));
    stages.into_iter().for_each(|stage| gl.delete_shader(stage));
    if let Some(why) = refusal {
        gl.delete_program(program);
        return Progress::Refused(why);
    }
    gl.use_program(Some(program));
    for (name, slot) in &bindings.blocks {
        if let Some(block) = gl.get_uniform_block_index(program, name) {
            gl.uniform_block_binding(program, block, *slot);
        }
    }
    for (name, unit) in &bindings.textures {
        gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), *unit as i32);
    }
    Progress::Ready(program, gl.get_uniform_location(program, glsl::FLIP))
}
