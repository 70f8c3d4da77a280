//! Finds the cameras that show effects, and makes a frame for each.

use std::sync::Arc;

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use bevy::render::render_resource::TextureUsages;
use mizzle::{Fog, Frame, Map, View};

use crate::engine::{Mizzle, MizzleSettings};
use crate::space::{Space, groups_of};
use crate::{MizzleIgnore, MizzleSystems};

#[derive(Resource, Default)]
pub(crate) struct Cameras {
    /// By the ids of their views. A camera keeps its id, since the engine remembers each view's motion and flashes.
    slots: Vec<Option<Entity>>,
    main: Option<Entity>,
    pub shots: Vec<Shot>,
}

/// What one camera shows in this frame.
#[derive(Clone)]
pub(crate) struct Shot {
    pub camera: Entity,
    pub view: View,
    pub frame: Arc<Frame>,
}

impl Cameras {
    /// The first to draw into a window, or else the first.
    pub fn main(&self) -> Option<Entity> {
        self.main
    }

    pub fn all(&self) -> impl Iterator<Item = Entity> {
        self.slots.iter().flatten().copied()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Cameras>().add_systems(PostUpdate, choose.in_set(MizzleSystems::Observe));
}

/// A game with a 3D camera is 3D, and its 2D cameras are for its interface.
pub(crate) fn choose(
    mut mizzle: ResMut<Mizzle>,
    mut chosen: ResMut<Cameras>,
    settings: Res<MizzleSettings>,
    cameras: Query<
        (Entity, &Camera, &RenderTarget, Has<Camera3d>),
        (Or<(With<Camera3d>, With<Camera2d>)>, Without<MizzleIgnore>),
    >,
) {
    let is_3d = cameras.iter().any(|(.., is_3d)| is_3d);
    if !cameras.is_empty() {
        mizzle.space = if is_3d { Space::Spatial } else { Space::Flat { pixels_per_meter: settings.pixels_per_meter } };
    }
    let mut wanted: Vec<_> = cameras.iter().filter(|&(_, camera, _, own)| camera.is_active && own == is_3d).collect();
    wanted.sort_by_key(|&(_, camera, target, _)| (!matches!(target, RenderTarget::Window(_)), camera.order));
    chosen.main = wanted.first().map(|&(entity, ..)| entity);
    for slot in &mut chosen.slots {
        slot.take_if(|known| wanted.iter().all(|(entity, ..)| entity != known));
    }
    for (entity, ..) in wanted {
        if !chosen.slots.contains(&Some(entity)) {
            match chosen.slots.iter_mut().find(|slot| slot.is_none()) {
                Some(free) => *free = Some(entity),
                None => chosen.slots.push(Some(entity)),
            }
        }
    }
}

pub(crate) fn shoot(
    mut mizzle: ResMut<Mizzle>,
    mut chosen: ResMut<Cameras>,
    mut cameras: Query<(&Camera, &GlobalTransform, Option<&mut Camera3d>, Option<&RenderLayers>, Option<&DistanceFog>)>,
) {
    let Cameras { slots, shots, .. } = &mut *chosen;
    shots.clear();
    for (id, entity) in (0..=u8::MAX).zip(slots).filter_map(|(id, slot)| Some((id, (*slot)?))) {
        let Ok((camera, transform, camera_3d, layers, fog)) = cameras.get_mut(entity) else { continue };
        let Some(mut view) = view_of(camera, transform, mizzle.space) else { continue };
        (view.id, view.groups) = (id, groups_of(layers));
        if let Some(mut camera_3d) = camera_3d {
            let usages = TextureUsages::from(camera_3d.depth_texture_usages);
            if !usages.contains(TextureUsages::TEXTURE_BINDING) {
                camera_3d.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();
            }
            view.draws_lights = false;
            view.fog = fog.filter(|_| mizzle.environment().is_none()).map(fog_of);
        }
        shots.push(Shot { camera: entity, frame: Arc::new(mizzle.frame(&view)), view });
    }
}

fn view_of(camera: &Camera, transform: &GlobalTransform, space: Space) -> Option<View> {
    let (size, scale_factor) = (camera.physical_viewport_size()?, camera.target_scaling_factor()?);
    let (view_from_world, clip_from_view) = (transform.to_matrix().inverse(), camera.clip_from_view());
    let mut view = match space {
        Space::Spatial => {
            View::new(view_from_world.to_cols_array_2d(), clip_from_view.to_cols_array_2d(), size.to_array())
        }
        Space::Flat { pixels_per_meter } => {
            let clip_from_world = clip_from_view * view_from_world;
            // Where a step east and a step south go on the screen, whose y points down.
            let half = size.as_vec2() * Vec2::new(0.5, -0.5);
            let axes = Mat2::from_cols(clip_from_world.x_axis.xy() * half, -clip_from_world.y_axis.xy() * half);
            let scale = Some(axes.determinant().abs().sqrt()).filter(|scale| scale.is_normal())?;
            let mut map =
                Map::new(space.to_engine(clip_from_world.inverse().project_point3(Vec3::ZERO)), pixels_per_meter);
            map.zoom = scale / scale_factor;
            let mut view = View::of_map(map, size.to_array());
            view.map_transform = (axes / scale).to_cols_array_2d();
            view
        }
    };
    view.scale_factor = scale_factor;
    Some(view)
}

fn fog_of(fog: &DistanceFog) -> Fog {
    let color = fog.color.to_srgba().to_f32_array_no_alpha();
    match fog.falloff {
        FogFalloff::Linear { start, end } => {
            Fog::linear(color, start, start + (end - start) / fog.color.alpha().max(1e-3))
        }
        FogFalloff::Exponential { density } | FogFalloff::ExponentialSquared { density } => {
            Fog::exponential(color, density * fog.color.alpha())
        }
        FogFalloff::Atmospheric { extinction, .. } => Fog::exponential(color, extinction.y * fog.color.alpha()),
    }
}
