//! Turns frames into what Godot's `RenderingServer` can draw, as plain data. The extension in `bindings/godot` carries
//! it out.
//!
//! Godot has no vertex buffers or uniform blocks of our own. So a [`View`] packs the view, each draw's header and the
//! instance records into one float texture, the *table*, and a draw's material seldom changes. `shader` wraps what
//! `language` makes of the plan's WGSL.

mod language;
mod layout;
mod shader;
mod slots;
mod table;

use std::sync::{Arc, OnceLock};

use crate::diagnostic::Diagnostic;
use crate::formula::random::derive;
use crate::frame::{Content, Draw, Frame};
use crate::plan::{self, Cache, Compiler, DepthTest, Evaluator, PipelineDesc, Plan, Readiness, SceneDepth, ShaderKey};
use crate::primitive::Blend;
use crate::scenery::clipmap::TEXTURE_SIZE;
use crate::texture::Texture;
use shader::Dialect;
pub use shader::{Sampling, Shader};
pub use slots::{Order, Shape, Slot};

/// Texels in a row of the table, and of the data.
pub const WIDTH: usize = plan::DATA_WIDTH as usize;
/// The clipmap is an array of textures, since Godot updates a texture whole. This is a layer's size, and their count.
pub const CLIPMAP: [usize; 3] = [TEXTURE_SIZE[0] as usize, 4, TEXTURE_SIZE[1] as usize / 4];
/// Every OpenGL ES 3.0 device that Godot runs on has at least this.
const LARGEST_TEXTURE: u32 = 4096;

/// What a frame is drawn into.
#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    /// A 3D viewport.
    Spatial {
        /// Whether it blends linear colours.
        is_linear: bool,
        /// What Godot divides colours by before it blends them. It is `None` if it maps their tones first.
        headroom: Option<f32>,
    },
    /// A 2D one.
    Canvas {
        /// Whether it blends linear colours.
        is_linear: bool,
    },
    /// A cached texture.
    Cached,
}

type Translation = Arc<OnceLock<Result<Arc<Shader>, String>>>;

/// What all the views share.
pub struct Shaders {
    /// Each with whether it has been handed out.
    cache: Cache<(ShaderKey, Blend, DepthTest, Dialect), (Translation, bool)>,
    compiler: Compiler,
    /// Godot compiles a shader when it first draws with it, so a frame gets one new one.
    has_given_one: bool,
}

impl Default for Shaders {
    fn default() -> Self {
        Shaders { cache: Cache::default(), compiler: Compiler::new(true), has_given_one: false }
    }
}

impl Shaders {
    /// Call it once a frame.
    pub fn begin_frame(&mut self) {
        self.has_given_one = false;
        self.cache.sweep(drop);
    }

    fn get(&mut self, desc: &PipelineDesc, dialect: Dialect) -> Readiness<Arc<Shader>> {
        let start = || {
            let translation = Translation::default();
            let (result, own) = (translation.clone(), desc.clone());
            let job = move || _ = result.set(Shader::new(&own, dialect).map(Arc::new));
            if desc.call.is_some() {
                self.compiler.run(job)
            } else {
                job()
            }
            (translation, desc.call.is_none())
        };
        let (translation, is_given) = self.cache.get((desc.key(), desc.blend, desc.depth_test, dialect), desc, start);
        match translation.get() {
            Some(Err(why)) => Readiness::Refused(why.clone()),
            Some(Ok(shader)) if *is_given || !std::mem::replace(&mut self.has_given_one, true) => {
                *is_given = true;
                Readiness::Ready(shader.clone())
            }
            _ => Readiness::Pending,
        }
    }
}

/// The draws of one viewport.
#[derive(Default)]
pub struct View {
    plan: Plan<Arc<Shader>>,
    slots: slots::Slots,
    table: Vec<f32>,
    /// Which clipmap it has handed out, and the revision of each of its rows.
    clipmap: (usize, Vec<u64>),
}

impl View {
    /// Plans a frame.
    pub fn prepare(&mut self, frame: &Frame, surface: Surface, shaders: &mut Shaders) {
        let headroom = if let Surface::Spatial { headroom, .. } = surface { headroom } else { None };
        self.plan.build(frame, &target_of(surface), |desc| shaders.get(desc, Dialect::of(surface)));
        self.slots.assign(&self.plan, frame);
        table::write(&self.plan, &self.slots, (frame.view.size.into(), headroom.unwrap_or(1.0)), &mut self.table);
        // Otherwise they would keep a texture alive that its effect has let go.
        self.plan.passes.clear();
    }

    /// Each is a draw that keeps its shader, its textures and its place here from frame to frame.
    pub fn slots(&self) -> &[Option<Slot>] {
        &self.slots.0
    }

    /// RGBA texels, for the uniform `table`.
    pub fn table(&self) -> &[f32] {
        &self.table
    }

    /// The same for `data`. Each part starts on a row of its own.
    pub fn data<'a>(&'a self, frame: &'a Frame) -> [&'a [f32]; 2] {
        [&self.plan.staging.data, &frame.states]
    }

    /// Gives each row of the clipmap that has changed. Returns whether the frame has a clipmap.
    pub fn clipmap_changes(&mut self, frame: &Frame, upload: impl FnMut(u32, &[f32])) -> bool {
        let Some(clipmap) = &frame.world.terrain.clipmap else { return false };
        if std::mem::replace(&mut self.clipmap.0, clipmap.number) != clipmap.number {
            self.clipmap.1.clear();
        }
        clipmap.upload_changes(&mut self.clipmap.1, upload);
        true
    }

    /// How many draws wait for a shader.
    pub fn pending(&self) -> usize {
        self.plan.pending
    }

    /// What has gone wrong since the last call.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.plan.diagnostics)
    }
}

/// The seed that an instance of `effect` has in `mizzle render --seed`.
pub fn seed_as_in_viewer(seed: u64, effect: &str) -> u64 {
    derive(seed, effect.as_bytes())
}

/// A cached texture that a frame samples.
pub struct Cached<'a> {
    /// What stands for it among a slot's textures.
    pub texture: &'a Arc<Texture>,
    /// It changes whenever the texture must be drawn again.
    pub version: u64,
    /// In pixels.
    pub size: [u32; 2],
    /// What to draw into it.
    pub frame: &'a Frame,
}

/// In the order to draw them.
pub fn cached_textures(frame: &Frame) -> impl Iterator<Item = Cached<'_>> {
    frame.cached.iter().map(|image| Cached {
        texture: &image.texture,
        version: image.version,
        size: image.size(),
        frame: &image.frame,
    })
}

fn target_of(surface: Surface) -> plan::Target {
    let (is_linear, is_spatial) = match surface {
        Surface::Spatial { is_linear, .. } => (is_linear, true),
        Surface::Canvas { is_linear } => (is_linear, false),
        Surface::Cached => (false, false),
    };
    plan::Target {
        evaluator: Evaluator::Gpu,
        is_linear,
        is_cached_texture: surface == Surface::Cached,
        has_depth_buffer: is_spatial,
        scene_depth: if is_spatial { SceneDepth::Single } else { SceneDepth::None },
        has_scene_color: surface != Surface::Cached,
        refreshes_picture: false,
        writes_depth: is_spatial,
        solids_are_scenery: is_spatial,
        depth_mapping: [1.0, 0.0],
        log_depth: None,
        uniform_alignment: 16,
        // The table holds a third more than the buffers would.
        largest_buffer: u64::from(LARGEST_TEXTURE) * WIDTH as u64 * 4,
        largest_texture: LARGEST_TEXTURE,
    }
}

/// Of its farthest instance.
fn depth_of(draw: &Draw, frame: &Frame) -> Option<f32> {
    let depth = match draw.content {
        Content::Direct(ref range) => frame.direct.get(range.start)?.depth,
        Content::Call { group, .. } | Content::Sorted { group, .. } => {
            frame.member_of(group, frame.spans_of(group).first()?).depth
        }
    };
    draw.key.depth.map(|_| depth)
}
