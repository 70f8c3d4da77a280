//! Draws each camera's frame in Bevy's main passes.

mod passes;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    CompareFunction, DownlevelFlags, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderAdapter, RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy::render::texture::{CachedTexture, TextureCache};
use bevy::render::view::{ViewDepthTexture, ViewTarget};
use bevy::render::{Extract, GpuResourceAppExt, Render, RenderApp, RenderPlugin, RenderSystems};
use mizzle::View;
use mizzle::wgpu_29::{Renderer, RendererOptions};

use crate::cameras::{Cameras, Shot};
use crate::engine::report;

/// The sky, the atmosphere and the marks on the ground are below this layer, and go under Bevy's transparent meshes.
const SPLIT_LAYER: f64 = 0.0;

/// The render world counts them for the main world.
#[derive(Resource, Clone, Default)]
pub(crate) struct PendingShaders(Arc<AtomicUsize>);

impl PendingShaders {
    pub fn get(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Resource)]
struct WaitsForShaders(bool);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TargetKind {
    format: TextureFormat,
    samples: u32,
    is_3d: bool,
}

#[derive(Resource, Default)]
struct Renderers {
    by_kind: HashMap<TargetKind, Renderer>,
    /// By the cameras that have something to draw.
    prepared: EntityHashMap<Prepared>,
}

struct Prepared {
    kind: TargetKind,
    view: View,
    /// For a copy of the scene, if an effect reads it.
    picture: Option<CachedTexture>,
}

/// By the cameras' entities in the render world.
#[derive(Resource, Default)]
struct Shots(Vec<(Entity, Shot)>);

pub(crate) fn plugin(app: &mut App) {
    let pending = PendingShaders::default();
    let waits = app.get_added_plugins::<RenderPlugin>().iter().any(|plugin| plugin.synchronous_pipeline_compilation);
    app.insert_resource(pending.clone());
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .insert_resource(pending)
        .insert_resource(WaitsForShaders(waits))
        .init_resource::<Shots>()
        .init_gpu_resource::<Renderers>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, prepare.in_set(RenderSystems::PrepareBindGroups));
    passes::add(render_app);
}

fn extract(mut shots: ResMut<Shots>, cameras: Extract<Res<Cameras>>, entities: Extract<Query<RenderEntity>>) {
    shots.0 = cameras.shots.iter().filter_map(|shot| Some((entities.get(shot.camera).ok()?, shot.clone()))).collect();
}

fn prepare(
    mut renderers: ResMut<Renderers>,
    mut shots: ResMut<Shots>,
    mut textures: ResMut<TextureCache>,
    (device, queue, adapter): (Res<RenderDevice>, Res<RenderQueue>, Res<RenderAdapter>),
    (pending, waits): (Res<PendingShaders>, Res<WaitsForShaders>),
    views: Query<(&ViewTarget, &ViewDepthTexture, &Msaa, Has<Camera3d>)>,
) {
    let Renderers { by_kind, prepared } = &mut *renderers;
    prepared.clear();
    let mut waiting = 0;
    for (entity, Shot { view, frame, .. }) in shots.0.drain(..) {
        let Ok((target, depth, msaa, is_3d)) = views.get(entity) else { continue };
        let kind = TargetKind { format: target.main_texture_format(), samples: msaa.samples(), is_3d };
        let renderer =
            by_kind.entry(kind).or_insert_with(|| Renderer::new(device.wgpu_device(), kind.options(waits.0)));

        let can_read_depth = depth.texture.usage().contains(TextureUsages::TEXTURE_BINDING)
            && adapter.get_downlevel_capabilities().flags.contains(DownlevelFlags::READ_ONLY_DEPTH_STENCIL);
        let depth = (is_3d && can_read_depth).then(|| &**depth.view());
        let can_copy = target.main_texture().usage().contains(TextureUsages::COPY_SRC);
        let picture = (can_copy && frame.reads_picture()).then(|| textures.get(&device, picture_for(target)));
        let picture_view = picture.as_ref().map(|picture| &*picture.default_view);
        renderer.prepare_with_scene(device.wgpu_device(), &queue, &frame, depth, picture_view);

        renderer.take_diagnostics().iter().for_each(report);
        let stats = renderer.stats();
        waiting += stats.shaders_pending;
        if stats.draw_calls > 0 {
            prepared.insert(entity, Prepared { kind, view, picture });
        }
    }
    pending.0.store(waiting, Ordering::Relaxed);
}

impl TargetKind {
    fn options(self, waits_for_shaders: bool) -> RendererOptions {
        let mut options = RendererOptions::new(self.format);
        options.samples = self.samples;
        options.wait_for_shaders = waits_for_shaders;
        options.refreshes_picture = true;
        if self.is_3d {
            options.depth_format = Some(CORE_3D_DEPTH_FORMAT);
            options.depth_compare = CompareFunction::GreaterEqual;
            options.writes_depth = true;
            options.split_layer = Some(SPLIT_LAYER);
        }
        options
    }
}

fn picture_for(target: &ViewTarget) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some("mizzle_scene_color"),
        size: target.main_texture().size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: target.main_texture_format(),
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    }
}
