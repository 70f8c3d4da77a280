use std::time::Duration;

/// How much scripts and files may ask for. Passing a limit is an error or a
/// [`Diagnostic`](crate::Diagnostic) that names it, and never stops the other effects.
///
/// ```
/// let mut limits = mizzle::Limits::default();
/// limits.particles = 200_000;
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Living particles, over all effects: 2,000,000. A particle counts once for every four
    /// primitives that it draws.
    pub particles: u32,
    /// Playing instances: 10,000.
    pub instances: u32,
    /// Primitives drawn by `draw` callbacks in one frame: 100,000.
    pub direct_primitives: u32,
    /// How many times over the lines and quads of one frame may cover the view: 256.
    pub overdraw: u32,
    /// Events that an effect has on their way to the host: 1,024.
    pub events: u32,
    /// The size of one script or `pack.toml`, in bytes: 256 KiB.
    pub source_bytes: usize,
    /// The Lua memory of one effect, in bytes: 64 MiB.
    pub script_memory: usize,
    /// The Lua memory of all effects together, in bytes: 512 MiB.
    pub total_script_memory: usize,
    /// The width or height of a texture: 8,192.
    pub texture_size: u32,
    /// The pixels of all textures together, in bytes: 512 MiB.
    pub texture_memory: usize,
    /// Textures that one effect names: 256.
    pub textures: u32,
    /// The cells along either side of a height field: 2,048.
    pub height_field_size: u32,
    /// Triangles of scenery: 8,000,000.
    pub triangles: u32,
    /// Triangles of all the meshes in one frame: 8,000,000.
    pub mesh_triangles: u32,
    /// The models in use, in bytes, and as much again for the sounds: 128 MiB.
    pub asset_memory: usize,
    /// Sounds at one time, of which the loudest are kept: 32.
    pub voices: u32,
    /// Attrs of one emitter: 8, which is also the most that this can be set to.
    pub attrs: u32,
    /// `line` and `quad` calls in one particle function: 64.
    pub primitive_calls: u32,
    /// Operations on formulas in one particle function: 4,096.
    pub formula_nodes: u32,
    /// Loop turns and calls in one callback: 10,000,000.
    pub steps: u64,
    /// The processor time that one callback may take: 250 ms. In an update or a frame, an effect starts no more
    /// callbacks after this long, and none does after twice as long.
    pub deadline: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            particles: 2_000_000,
            instances: 10_000,
            direct_primitives: 100_000,
            overdraw: 256,
            events: 1024,
            source_bytes: 256 << 10,
            script_memory: 64 << 20,
            total_script_memory: 512 << 20,
            texture_size: 8192,
            texture_memory: 512 << 20,
            textures: 256,
            height_field_size: 2048,
            triangles: 8_000_000,
            mesh_triangles: 8_000_000,
            asset_memory: 128 << 20,
            voices: 32,
            attrs: 8,
            primitive_calls: 64,
            formula_nodes: 4096,
            steps: 10_000_000,
            deadline: Duration::from_millis(250),
        }
    }
}
