//! Draws frames with OpenGL 3.3, OpenGL ES 3.0 or WebGL2, through [`glow`].
//!
//! Every unsafe function here asks the same: that the context is current on this thread, and is the one that the
//! renderer was made with.

#![expect(unsafe_op_in_unsafe_fn, reason = "nearly every line is a call of OpenGL")]

mod buffers;
mod cached;
mod context;
mod copies;
mod framebuffer;
mod glsl;
mod programs;
mod state;
mod textures;

pub use glow;
use glow::HasContext;

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::frame::Frame;
use crate::plan::{DrawTextures, Evaluator, Factor, Geometry, Plan, RendererStats, SceneDepth, Target, blend_factors};
use buffers::Buffers;
use context::Capabilities;
#[cfg(feature = "capi")]
pub(crate) use context::load;
use copies::SceneCopy;
use framebuffer::Framebuffer;
use programs::{Programs, Shader};
use state::Saved;
use textures::{ALL_UNITS, PLAIN_UNITS, PROCEDURAL_UNITS, Textures, Unit};

/// How a [`Renderer`] works.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RendererOptions {
    /// Where particle functions run.
    pub evaluator: Evaluator,
    /// Whether `draw` waits for a new formula's shader, as a tool that saves images should. By default shaders are
    /// built over several frames, and the CPU fallback draws meanwhile, thinned if need be.
    pub wait_for_shaders: bool,
}

/// Draws [`Frame`]s into the bound framebuffer. It assumes no state, and restores all that it touches.
///
/// It follows the framebuffer's samples, its encoding, and the direction of the depth function. It draws in the
/// viewport if that is of the view's size, and otherwise from the framebuffer's corner. It never writes depth.
///
/// ```no_run
/// # unsafe fn host(gl: &mizzle::gl::glow::Context, engine: &mut mizzle::Engine, view: mizzle::View) -> Result<(), mizzle::Error> { unsafe {
/// let mut renderer = mizzle::gl::Renderer::new(gl, Default::default())?;
///
/// // Each frame, after the opaque scenery:
/// renderer.draw(gl, &engine.frame(&view))?;
///
/// renderer.destroy(gl);
/// # Ok(()) } }
/// ```
pub struct Renderer {
    capabilities: Capabilities,
    evaluator: Evaluator,
    is_flipped: bool,
    copies_depth: bool,
    follows_scissor: bool,
    is_linear: Option<bool>,
    log_depth_far: Option<f32>,
    plan: Plan<Shader>,
    programs: Programs,
    buffers: Buffers,
    textures: Textures,
    depth: SceneCopy,
    scene_color: SceneCopy,
    cache_framebuffer: Option<glow::Framebuffer>,
}

impl Renderer {
    /// After losing the context, drop the renderer and make a new one: the next frame brings all that it needs.
    ///
    /// # Errors
    /// If the context is older than OpenGL 3.3 or OpenGL ES 3.0.
    ///
    /// # Safety
    /// The context must be current.
    pub unsafe fn new(gl: &glow::Context, options: RendererOptions) -> Result<Renderer, Error> {
        let capabilities = Capabilities::of(gl)?;
        Ok(Renderer {
            evaluator: options.evaluator,
            is_flipped: false,
            copies_depth: true,
            follows_scissor: false,
            is_linear: None,
            log_depth_far: None,
            plan: Plan::default(),
            programs: Programs::new(&capabilities, options.wait_for_shaders),
            buffers: Buffers::new(gl).map_err(context::refusal)?,
            textures: Textures::new(gl).map_err(context::refusal)?,
            depth: SceneCopy::new(Unit::SceneDepth),
            scene_color: SceneCopy::new(Unit::SceneColor),
            cache_framebuffer: None,
            capabilities,
        })
    }

    /// Gives the scenery's depth, for `soft` primitives and `px.scene`: a 2D texture of the framebuffer's size that is not
    /// attached to it. With `None`, as at first, the framebuffer's own is copied in frames that need it.
    pub fn set_depth(&mut self, texture: Option<glow::Texture>) {
        self.depth.hosts = texture;
    }

    /// The same for the scene colour, which `px.scene.color` reads. It must be encoded as the framebuffer is.
    pub fn set_picture(&mut self, texture: Option<glow::Texture>) {
        self.scene_color.hosts = texture;
    }

    /// Whether the framebuffer's depth may be copied, as at first. If it is not, or if the driver refuses, effects
    /// are still tested against the depth, but take the ground for the scenery, and nothing is soft.
    pub fn set_depth_copying(&mut self, on: bool) {
        self.copies_depth = on;
    }

    /// Whether the framebuffer holds its image upside down, with the top in row 0, as many hosts' textures do.
    pub fn set_flipped(&mut self, is_flipped: bool) {
        self.is_flipped = is_flipped;
    }

    /// Whether to draw only within the host's scissor box, if the scissor test is on. At first it is ignored.
    pub fn set_scissoring(&mut self, on: bool) {
        self.follows_scissor = on;
    }

    /// Whether the framebuffer holds linear light, or sRGB values. With `None`, as at first, it is linear if its format is
    /// sRGB or floating-point.
    pub fn set_linear(&mut self, is_linear: Option<bool>) {
        self.is_linear = is_linear;
    }

    /// For a depth buffer that holds `log2(1 + w) / log2(1 + far)`, as three.js can have it: that `far`, in the host's units.
    pub fn set_log_depth(&mut self, far: Option<f32>) {
        self.log_depth_far = far.filter(|far| far.is_finite() && *far > 0.0);
    }

    /// Call it after the opaque scenery, with one draw buffer.
    ///
    /// # Errors
    /// If the bound framebuffer has nothing to draw into.
    ///
    /// # Safety
    /// The renderer's context must be current.
    pub unsafe fn draw(&mut self, gl: &glow::Context, frame: &Frame) -> Result<(), Error> {
        self.textures.sweep(gl);
        self.programs.begin_frame(gl);
        if frame.draws.is_empty() && self.plan.is_warm(frame) {
            self.plan.passes.clear();
            self.plan.pending = 0;
            return Ok(());
        }
        let framebuffer = Framebuffer::bound(gl, &self.capabilities, &frame.view)?;
        let units = match frame.world.terrain.clipmap {
            Some(_) => ALL_UNITS,
            None if frame.procedurals().next().is_some() || frame.draws_lights() || !self.plan.is_warm(frame) => {
                PROCEDURAL_UNITS
            }
            None => PLAIN_UNITS,
        };
        let saved = Saved::take_over(gl, &self.capabilities, units, self.follows_scissor);
        let pending = self.draw_cached(gl, frame, (&framebuffer, &self.target(frame, &framebuffer)));
        // A copy that the driver refuses is not asked for again, so this ends.
        while !self.try_to_draw(gl, frame, &framebuffer, &self.target(frame, &framebuffer)) {}
        self.plan.pending += pending;
        saved.restore(gl, &self.capabilities);
        // Otherwise they would keep a texture alive that its effect has let go.
        self.plan.passes.iter_mut().for_each(|pass| pass.draw_textures = DrawTextures::One(None));
        Ok(())
    }

    fn target(&self, frame: &Frame, framebuffer: &Framebuffer) -> Target {
        let has_depth = self.depth.hosts.is_some() || (self.copies_depth && self.depth.can_copy(framebuffer));
        Target {
            evaluator: self.evaluator,
            is_linear: self.is_linear.unwrap_or(framebuffer.is_linear),
            is_cached_texture: false,
            has_depth_buffer: framebuffer.depth_format.is_some(),
            has_scene_color: self.scene_color.hosts.is_some() || self.scene_color.can_copy(framebuffer),
            refreshes_picture: self.scene_color.hosts.is_none(),
            writes_depth: framebuffer.depth_format.is_some(),
            solids_are_scenery: has_depth && self.depth.hosts.is_none() && !frame.view.rays.is_flat,
            scene_depth: if has_depth { SceneDepth::Single } else { SceneDepth::None },
            depth_mapping: framebuffer.depth_mapping,
            log_depth: self
                .log_depth_far
                .filter(|_| !frame.view.rays.is_parallel())
                .map(|far| (1.0 + far).log2().recip()),
            uniform_alignment: self.capabilities.uniform_alignment,
            largest_buffer: 1 << 30,
            largest_texture: self.capabilities.largest_texture,
        }
    }

    /// Returns false if it must be planned and drawn again, without a copy of the scene. Only solids have been drawn then.
    unsafe fn try_to_draw(
        &mut self,
        gl: &glow::Context,
        frame: &Frame,
        framebuffer: &Framebuffer,
        target: &Target,
    ) -> bool {
        self.plan.build(frame, target, |desc| self.programs.get(gl, desc));
        if self.plan.passes.is_empty() {
            return true;
        }
        self.buffers.upload(gl, &self.plan.staging, &self.plan.mesh);
        if self.plan.passes.iter().any(|pass| matches!(pass.geometry, Geometry::Particles { .. })) {
            self.textures.upload_world(gl, &self.plan.staging, frame);
        }
        let [x, y, width, height] = framebuffer.viewport;
        gl.viewport(x, y, width, height);
        if self.plan.steps[0] > 0 {
            gl.depth_mask(true);
            self.draw_passes(gl, framebuffer, 0..self.plan.steps[0]);
            gl.depth_mask(false);
        }
        for step in 0..self.plan.steps.len() {
            let passes =
                self.plan.steps[step]..self.plan.steps.get(step + 1).copied().unwrap_or(self.plan.passes.len());
            if !self.copy_scene(gl, framebuffer, step == 0) && step == 0 {
                return false;
            }
            self.draw_passes(gl, framebuffer, passes);
        }
        true
    }

    /// Counts, for a profiler or a test.
    pub fn stats(&self) -> RendererStats {
        RendererStats {
            draw_calls: self.plan.passes.len(),
            shaders_pending: self.plan.pending,
            shaders_compiled: self.programs.cache.added,
            pipelines: self.programs.cache.particle_count(),
            textures: self.textures.count(),
        }
    }

    /// A warning for each shader that the driver has refused since the last call. The CPU draws in their place.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.plan.diagnostics)
    }

    /// Deletes its objects. Dropping it leaves them to go with the context.
    ///
    /// # Safety
    /// The renderer's context must be current.
    pub unsafe fn destroy(mut self, gl: &glow::Context) {
        self.programs.destroy(gl);
        self.buffers.destroy(gl);
        self.textures.destroy(gl);
        self.depth.destroy(gl);
        self.scene_color.destroy(gl);
        self.cache_framebuffer.into_iter().for_each(|framebuffer| gl.delete_framebuffer(framebuffer));
    }

    /// Returns false if a copy of the scene is refused.
    unsafe fn copy_scene(&mut self, gl: &glow::Context, framebuffer: &Framebuffer, is_first: bool) -> bool {
        let shaders = self.plan.passes.iter().map(|pass| &pass.shader);
        let reads = [
            is_first && shaders.clone().any(|shader| shader.reads_depth),
            shaders.clone().any(|shader| shader.reads_scene_color),
        ];
        for (copy, _) in [&mut self.depth, &mut self.scene_color].into_iter().zip(reads).filter(|(_, is_read)| *is_read)
        {
            // A texture function may read the scene outside the box.
            let is_scissored = self.follows_scissor && gl.is_enabled(glow::SCISSOR_TEST);
            if is_scissored {
                gl.disable(glow::SCISSOR_TEST);
            }
            let texture = copy.take(gl, framebuffer);
            if is_scissored {
                gl.enable(glow::SCISSOR_TEST);
            }
            let Some(texture) = texture else {
                self.plan.diagnostics.push(copy.refusal());
                return false;
            };
            self.textures.bind_unfiltered(gl, copy.unit, Some(texture));
        }
        true
    }

    unsafe fn draw_passes(&mut self, gl: &glow::Context, framebuffer: &Framebuffer, passes: std::ops::Range<usize>) {
        let mut last: Option<&Shader> = None;
        for pass in &self.plan.passes[passes] {
            let shader = &pass.shader;
            if last.is_none_or(|last| last.program != shader.program) {
                gl.use_program(Some(shader.program));
                gl.uniform_1_f32(shader.flip.as_ref(), self.is_flipped.into());
            }
            if last.is_none_or(|last| last.blend != shader.blend) {
                let [source, target, source_alpha, target_alpha] = blend_factors(shader.blend).map(factor);
                gl.blend_func_separate(source, target, source_alpha, target_alpha);
            }
            if last.is_none_or(|last| last.depth_test != shader.depth_test) {
                gl.depth_func(framebuffer.comparison(shader.depth_test));
            }
            last = Some(shader);
            for (unit, texture) in Unit::DRAW_TEXTURES.into_iter().zip(pass.draw_textures.all()) {
                self.textures.bind_texture(gl, unit, texture.as_ref(), self.capabilities.largest_texture);
            }
            self.buffers.draw(gl, &pass.geometry);
        }
    }
}

fn factor(factor: Factor) -> u32 {
    match factor {
        Factor::Zero => glow::ZERO,
        Factor::One => glow::ONE,
        Factor::Target => glow::DST_COLOR,
        Factor::OneLessAlpha => glow::ONE_MINUS_SRC_ALPHA,
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Renderer").field(&self.stats()).finish()
    }
}
