//! A part of the map with a weather of its own.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use mizzle::{Zone, ZoneId};

use crate::MizzleSystems;
use crate::engine::{Mizzle, report_for};
use crate::params::is_same;
use crate::space::Space;

/// Gives the place about its entity a weather of its own, with a soft border. It can move, and reaches up to the sky.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug)]
#[require(Transform, Visibility, ZoneState)]
#[component(on_remove = remove)]
pub struct MizzleZone {
    /// The name of a weather or a climate.
    pub weather: String,
    /// Of its circle.
    pub radius: f32,
    /// From 3 to 64 corners, counted from the entity. They replace the circle, and do not turn with the entity.
    pub corners: Vec<Vec3>,
    /// How far inwards from its edge it fades in. By default that is a fifth of its radius.
    pub border: Option<f32>,
}

impl MizzleZone {
    /// A round one.
    pub fn circle(weather: impl Into<String>, radius: f32) -> Self {
        MizzleZone { weather: weather.into(), radius, corners: Vec::new(), border: None }
    }
}

impl Default for MizzleZone {
    fn default() -> Self {
        MizzleZone::circle("", 30.0)
    }
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore, on_remove = remove)]
struct ZoneState {
    id: Option<ZoneId>,
    /// What was asked for, even if it was refused.
    asked: Option<(MizzleZone, Space)>,
    /// The engine's count of reloads when it was refused, since the next may bring its weather.
    failed_at: Option<u64>,
}

fn remove(mut world: DeferredWorld, context: HookContext) {
    let id = world.get_mut::<ZoneState>(context.entity).and_then(|mut state| std::mem::take(&mut *state).id);
    if let Some((id, mut mizzle)) = id.zip(world.get_resource_mut::<Mizzle>()) {
        mizzle.remove_zone(id, 0);
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<MizzleZone>().add_systems(PostUpdate, steer.in_set(MizzleSystems::Steer));
}

fn steer(
    mut mizzle: ResMut<Mizzle>,
    mut zones: Query<(Entity, &MizzleZone, &mut ZoneState, Ref<GlobalTransform>, &InheritedVisibility)>,
) {
    let space = mizzle.space;
    for (entity, zone, mut state, transform, visibility) in &mut zones {
        let pos = space.to_engine(transform.translation());
        let wanted = visibility.get().then_some((zone, &space));
        let may_be_mended = state.failed_at.is_some_and(|reloads| reloads != mizzle.reloads());
        if !may_be_mended && is_same(&state.asked.as_ref().map(|(zone, space)| (zone, space)), &wanted) {
            if let Some(id) = state.id.filter(|_| transform.is_changed()) {
                mizzle.move_zone(id, pos);
            }
            continue;
        }
        if let Some(id) = std::mem::take(&mut *state).id {
            mizzle.remove_zone(id, 0);
        }
        if wanted.is_some() {
            let mut own = Zone::circle(&zone.weather, pos, space.to_meters(zone.radius));
            own.corners = zone.corners.iter().map(|&corner| space.to_engine(corner)).collect();
            own.border = zone.border.map(|border| space.to_meters(border));
            state.id = mizzle.add_zone(&own, 0).map_err(|error| report_for(entity, error)).ok();
            state.failed_at = state.id.is_none().then(|| mizzle.reloads());
            state.asked = Some((zone.clone(), space));
        }
    }
}
