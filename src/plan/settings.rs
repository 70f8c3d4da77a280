//! What every renderer takes and tells alike.

/// Where particle functions run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluator {
    /// In generated vertex shaders.
    #[default]
    Gpu,
    /// In vector instructions, with the triangles uploaded every frame.
    Cpu,
}

/// What a renderer did and holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RendererStats {
    /// For the view that was prepared last.
    pub draw_calls: usize,
    /// How many of that view's primitive calls the CPU stood in for, and how many of preloaded effects wait for a shader.
    pub shaders_pending: usize,
    /// Particle shaders started since the renderer was made.
    pub shaders_compiled: u64,
    /// Particle pipelines held.
    pub pipelines: usize,
    /// Textures held.
    pub textures: usize,
}
