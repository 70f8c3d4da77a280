#![doc = include_str!("../docs/embedding.md")]

#[cfg(panic = "abort")]
compile_error!(
    "mizzle needs `panic = \"unwind\"`: an error in a script unwinds through Rust, and would abort the host"
);

#[cfg(feature = "audio")]
mod audio;
#[cfg(feature = "capi")]
#[expect(unsafe_code, reason = "C hands over raw pointers")]
mod capi;
mod clock;
mod diagnostic;
mod engine;
mod error;
mod evaluate;
mod formula;
mod frame;
#[cfg(feature = "gl")]
#[expect(unsafe_code, reason = "every OpenGL call needs a current context")]
pub mod gl;
#[doc(hidden)]
pub mod gltf_file;
#[cfg(feature = "godot")]
#[doc(hidden)]
pub mod godot;
mod height_field;
mod limits;
mod model;
mod pack;
mod param;
mod past;
#[cfg(gpu)]
#[cfg_attr(feature = "godot", allow(dead_code, unused_imports, reason = "Godot alone needs only a part of it"))]
mod plan;
mod prefetch;
mod primitive;
mod recycle;
mod scenery;
mod script;
mod sound;
mod space;
mod srgb;
mod syntax;
mod terrain;
mod texture;
mod trace;
mod value;
mod view;
#[cfg(feature = "watch")]
mod watch;
#[cfg(feature = "wgpu-29")]
pub mod wgpu_29;
#[cfg(feature = "wgpu-30")]
pub mod wgpu_30;
#[cfg(feature = "wgpu-31")]
pub mod wgpu_31;
mod whole;
mod wind;
mod zone;

use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(feature = "audio")]
pub use audio::{Audio, Recorder};
pub use diagnostic::{Diagnostic, Severity};
pub use engine::{
    EffectInfo, EffectStats, Engine, Event, Handle, InstanceMut, LayerInfo, Period, Preload, WeatherInfo, Zone, ZoneId,
};
pub use error::{Error, ErrorKind};
pub use evaluate::{Batch, Drawn, Mesh, PixelBatch, PixelMesh, PixelVertex, Primitives};
pub use frame::{Frame, Light};
pub use height_field::HeightField;
pub use limits::Limits;
pub use pack::{Files, Pack};
pub use param::{Param, ParamKind};
#[cfg(gpu)]
pub use plan::{Evaluator, RendererStats};
pub use primitive::geometry::Vertex;
pub use primitive::{Blend, Facing, Shape};
pub use scenery::{SceneryId, SceneryKind, Triangles};
pub use sound::{Clip, Sound};
pub use space::Space;
pub use syntax::{Token, TokenKind, tokenize};
pub use texture::Texture;
pub use value::Value;
pub use view::{Environment, Fog, Map, View};
#[cfg(feature = "wgpu-30")]
pub use wgpu_30::{Renderer, RendererOptions};

/// Runs the examples of the other guides as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/climates.md")]
#[doc = include_str!("../docs/clock.md")]
#[doc = include_str!("../docs/lights.md")]
#[doc = include_str!("../docs/meshes.md")]
#[doc = include_str!("../docs/procedural-textures.md")]
#[doc = include_str!("../docs/scenery.md")]
#[doc = include_str!("../docs/sound.md")]
#[doc = include_str!("../docs/zones.md")]
struct Guides;

/// This library's version, such as `"1.2.3"`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Never 0, and never the same twice in a process, so that caches can serve several engines.
fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
