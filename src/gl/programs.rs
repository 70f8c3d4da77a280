//! Programs, which are never waited for. Another thread writes their GLSL, and the driver is given a step at a time,
//! since it may do much of its work on the host's thread.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use glow::HasContext;

use super::context::Capabilities;
use super::glsl::{self, Bindings};
use crate::plan::{Cache, Compiler, DepthTest, PipelineDesc, Readiness, SceneDepth, ShaderKey};
use crate::primitive::Blend;

/// Once a frame has spent this long on shaders, it takes no further step.
const FRAME_SHARE: Duration = Duration::from_millis(1);

type Translation = Result<([String; 2], Bindings), String>;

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
    /// The lock only keeps the renderer `Sync`.
    Translating(Mutex<Receiver<Translation>>),
    /// The stages that have been given to the driver so far.
    Compiling {
        sources: [String; 2],
        stages: Vec<glow::Shader>,
        bindings: Bindings,
    },
    Linking {
        program: glow::Program,
        stages: Vec<glow::Shader>,
        bindings: Bindings,
        frame: u64,
    },
    Ready(glow::Program, Option<glow::UniformLocation>),
    Refused(String),
}

pub(super) struct Programs {
    pub cache: Cache<ShaderKey, Progress>,
    is_es: bool,
    compiles_in_parallel: bool,
    waits: bool,
    frame: u64,
    spent: Duration,
    /// It is started for the first shader that needs it.
    compiler: Option<Compiler>,
}

impl Programs {
    pub(super) fn new(capabilities: &Capabilities, waits: bool) -> Programs {
        let Capabilities { is_es, compiles_in_parallel, .. } = *capabilities;
        let (cache, spent) = (Cache::default(), Duration::ZERO);
        Programs { cache, is_es, compiles_in_parallel, waits, frame: 0, spent, compiler: None }
    }

    pub(super) unsafe fn begin_frame(&mut self, gl: &glow::Context) {
        self.frame += 1;
        self.spent = Duration::ZERO;
        self.cache.sweep(|progress| progress.destroy(gl));
    }

    /// It may change the current program.
    pub(super) unsafe fn get(&mut self, gl: &glow::Context, desc: &PipelineDesc) -> Readiness<Shader> {
        let is_urgent = self.waits || desc.call.is_none();
        let progress = self.cache.get(desc.key(), desc, || Progress::Waiting);
        while !matches!(progress, Progress::Ready(..) | Progress::Refused(_)) && (is_urgent || self.spent < FRAME_SHARE)
        {
            let start = Instant::now();
            let next = match progress {
                Progress::Waiting if is_urgent => Some(Progress::translated(translate(desc, self.is_es))),
                Progress::Waiting => {
                    let ((sender, receiver), desc, is_es) = (channel(), desc.clone(), self.is_es);
                    let compiler = self.compiler.get_or_insert_with(|| Compiler::new(!cfg!(target_family = "wasm")));
                    compiler.run(move || _ = sender.send(translate(&desc, is_es)));
                    Some(Progress::Translating(Mutex::new(receiver)))
                }
                Progress::Translating(receiver) => {
                    receiver.get_mut().ok().and_then(|receiver| receiver.try_recv().ok()).map(Progress::translated)
                }
                Progress::Compiling { sources, stages, bindings } => {
                    Some(compile(gl, sources, stages, bindings, self.frame).unwrap_or_else(Progress::Refused))
                }
                Progress::Linking { program, stages, bindings, frame } => {
                    // A driver that cannot be asked may still use a thread, and has had a frame for it.
                    let is_done = || {
                        *frame < self.frame
                            && (!self.compiles_in_parallel || gl.get_program_completion_status(*program))
                    };
                    (is_urgent || is_done()).then(|| finish(gl, *program, stages, bindings))
                }
                Progress::Ready(..) | Progress::Refused(_) => None,
            };
            self.spent += start.elapsed();
            let Some(next) = next else { break };
            *progress = next;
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
            _ => Readiness::Pending,
        }
    }

    pub(super) unsafe fn destroy(self, gl: &glow::Context) {
        self.cache.into_values().for_each(|progress| progress.destroy(gl));
    }
}

impl Progress {
    fn translated(translation: Translation) -> Progress {
        match translation {
            Ok((sources, bindings)) => Progress::Compiling { sources, stages: Vec::new(), bindings },
            Err(why) => Progress::Refused(why),
        }
    }

    unsafe fn destroy(self, gl: &glow::Context) {
        if let Progress::Compiling { stages, .. } | Progress::Linking { stages, .. } = &self {
            stages.iter().for_each(|&stage| gl.delete_shader(stage));
        }
        if let Progress::Linking { program, .. } | Progress::Ready(program, _) = self {
            gl.delete_program(program);
        }
    }
}

fn translate(desc: &PipelineDesc, is_es: bool) -> Translation {
    glsl::translate(&desc.wgsl(), is_es).map_err(|error| error.to_string())
}

/// Starts the next stage, or links them once both have started.
unsafe fn compile(
    gl: &glow::Context,
    sources: &mut [String; 2],
    stages: &mut Vec<glow::Shader>,
    bindings: &mut Bindings,
    frame: u64,
) -> Result<Progress, String> {
    let (mut stages, bindings) = (std::mem::take(stages), std::mem::take(bindings));
    if let Some(&kind) = [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].get(stages.len()) {
        let stage = gl.create_shader(kind)?;
        gl.shader_source(stage, &sources[stages.len()]);
        gl.compile_shader(stage);
        stages.push(stage);
        return Ok(Progress::Compiling { sources: std::mem::take(sources), stages, bindings });
    }
    let program = gl.create_program()?;
    stages.iter().for_each(|&stage| gl.attach_shader(program, stage));
    gl.link_program(program);
    Ok(Progress::Linking { program, stages, bindings, frame })
}

unsafe fn finish(gl: &glow::Context, program: glow::Program, stages: &[glow::Shader], bindings: &Bindings) -> Progress {
    let refusal = (!gl.get_program_link_status(program)).then(|| {
        stages.iter().map(|&stage| gl.get_shader_info_log(stage)).collect::<String>()
            + &gl.get_program_info_log(program)
    });
    stages.iter().for_each(|&stage| gl.delete_shader(stage));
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
