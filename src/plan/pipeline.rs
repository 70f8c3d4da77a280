//! Which shader a draw needs, given what the host has.

use std::sync::Arc;

use super::Target;
use crate::frame::Frame;
use crate::primitive::{Blend, Kind, Style};
use crate::terrain::Terrain;
use crate::trace::Call;
use crate::trace::procedural::Procedural;

/// What a shader knows of the scenery's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SceneDepth {
    None,
    Single,
    #[allow(dead_code, reason = "OpenGL's is always resolved")]
    Multisampled(u32),
}

/// Which fragments the depth buffer lets through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DepthTest {
    All,
    InFront,
    /// For a fill at the sky's depth, which then runs over the scenery alone.
    Behind,
}

/// Where `px.scene` comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ScenerySource {
    Sky,
    Depth,
    Ground,
    /// The same, for a fill that is then depth-tested as if it lay there.
    LaidOnGround,
}

/// What a shader asks about the place, so that it pays only for what the host has given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TerrainSource {
    Fields,
    Triangles,
    Both,
}

impl TerrainSource {
    pub(super) fn of(terrain: &Terrain) -> TerrainSource {
        match terrain {
            Terrain { clipmap: None, .. } => TerrainSource::Fields,
            Terrain { ground: None, cover: None, .. } => TerrainSource::Triangles,
            _ => TerrainSource::Both,
        }
    }
}

/// Equal for recipes whose WGSL is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ShaderKey {
    call: Option<(u64, Style)>,
    corner_function: Option<u64>,
    procedural: Option<(u64, ScenerySource, DepthTest)>,
    terrain: TerrainSource,
    /// For a light: where its scenery comes from, and whether it has the scene colour.
    light: Option<(ScenerySource, bool)>,
    is_solid: bool,
    is_linear: bool,
    is_cached_texture: bool,
    has_log_depth: bool,
    scene_depth: SceneDepth,
}

/// A shader, and the state that it is drawn with.
#[derive(Clone)]
pub(crate) struct PipelineDesc {
    /// `None` for the one that draws the CPU's triangles.
    pub call: Option<Arc<Call>>,
    pub blend: Blend,
    pub depth_test: DepthTest,
    pub scene_depth: SceneDepth,
    pub(super) scenery: ScenerySource,
    pub(super) terrain: TerrainSource,
    has_scene_color: bool,
    pub(super) is_linear: bool,
    pub is_cached_texture: bool,
    pub(super) has_log_depth: bool,
}

impl PipelineDesc {
    pub(crate) fn mesh(blend: Blend, depth_test: bool, reads_depth: bool, target: &Target) -> PipelineDesc {
        let scene_depth = if reads_depth { target.scene_depth } else { SceneDepth::None };
        let depth_test = if depth_test { DepthTest::InFront } else { DepthTest::All };
        PipelineDesc {
            call: None,
            blend,
            depth_test,
            scene_depth,
            scenery: ScenerySource::Sky,
            terrain: TerrainSource::Fields,
            has_scene_color: target.has_scene_color,
            is_linear: target.is_linear,
            is_cached_texture: target.is_cached_texture,
            has_log_depth: target.log_depth.is_some(),
        }
    }

    pub(super) fn particles(call: &Arc<Call>, target: &Target, Frame { view, world, .. }: &Frame) -> PipelineDesc {
        let Style { kind, blend, depth_test, soft, .. } = call.style;
        let is_light = kind == Kind::Light;
        let is_tested_fill = kind.spec().is_full_screen && target.has_depth_buffer;
        let scenery = match target.scene_depth {
            _ if !is_light && call.procedural.as_ref().is_none_or(|procedural| !procedural.reads_scenery) => {
                ScenerySource::Sky
            }
            // A solid may be writing the depth, so it cannot read it.
            _ if view.rays.is_flat || blend == Blend::Solid => ScenerySource::Ground,
            _ if is_tested_fill && depth_test => ScenerySource::Sky,
            SceneDepth::None if is_tested_fill || (is_light && target.has_depth_buffer) => ScenerySource::LaidOnGround,
            SceneDepth::None => ScenerySource::Ground,
            _ => ScenerySource::Depth,
        };
        let bends_scene = !kind.spec().is_full_screen
            && depth_test
            && call.procedural.as_ref().is_some_and(|procedural| procedural.reads_scene_color);
        let mesh = PipelineDesc::mesh(
            blend,
            depth_test && !is_light,
            soft || bends_scene || scenery == ScenerySource::Depth,
            target,
        );
        let depth_test = match (scenery, &call.procedural) {
            (ScenerySource::LaidOnGround, _) => DepthTest::InFront,
            (ScenerySource::Depth, Some(procedural)) if is_tested_fill && procedural.spares_sky => DepthTest::Behind,
            _ => mesh.depth_test,
        };
        PipelineDesc {
            call: Some(call.clone()),
            scenery,
            terrain: TerrainSource::of(&world.terrain),
            depth_test,
            ..mesh
        }
    }

    pub(super) fn with_scene_color(&self) -> PipelineDesc {
        PipelineDesc { has_scene_color: true, ..self.clone() }
    }

    pub(crate) fn procedural(&self) -> Option<&Procedural> {
        self.call.as_ref()?.procedural.as_ref()
    }

    pub(crate) fn reads_scene_color(&self) -> bool {
        self.procedural().is_some_and(|procedural| procedural.reads_scene_color)
            || (self.is_light() && self.has_scene_color)
    }

    pub(crate) fn is_light(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.style.kind == Kind::Light)
    }

    pub(crate) fn key(&self) -> ShaderKey {
        let call = self.call.as_ref().map(|call| {
            let style = Style {
                texture: call.style.texture.and(Some(0)),
                model: None,
                procedural: None,
                segments: None,
                ..call.style
            };
            (call.kernel.shape, style)
        });
        let procedural = self.procedural().map(|procedural| (procedural.kernel.shape, self.scenery, self.depth_test));
        let corner_function = self.call.as_ref().and_then(|call| Some(call.corner_function.as_ref()?.kernel.shape));
        ShaderKey {
            call,
            corner_function,
            procedural,
            terrain: self.terrain,
            light: self.is_light().then_some((self.scenery, self.has_scene_color)),
            is_solid: self.blend == Blend::Solid,
            is_linear: self.is_linear,
            is_cached_texture: self.is_cached_texture,
            has_log_depth: self.has_log_depth,
            scene_depth: self.scene_depth,
        }
    }
}
