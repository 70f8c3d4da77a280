//! The effects' lights, as Bevy's own.

use std::collections::HashMap;
use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use crate::MizzleSystems;
use crate::cameras::{self, Cameras};
use crate::engine::MizzleSettings;

/// With this factor, Bevy's inverse square is near to mizzle's falloff from a fifth of the radius outwards.
const FIT: f32 = 0.013;

/// Each is in the world for as long as it is among the lights that matter most to some camera.
#[derive(Component)]
struct EffectLight(u64);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, follow.in_set(MizzleSystems::Present).after(cameras::shoot));
}

/// The factor that makes 1 white to this camera. Effects are drawn as they are, whatever the exposure.
pub(crate) fn white_of(exposure: Option<&Exposure>) -> f32 {
    exposure.copied().unwrap_or_default().exposure().recip()
}

fn follow(
    mut commands: Commands,
    chosen: Res<Cameras>,
    settings: Res<MizzleSettings>,
    cameras: Query<(Option<&Exposure>, Option<&RenderLayers>)>,
    mut lights: Query<(Entity, &EffectLight, &mut PointLight, &mut Transform, &mut GlobalTransform)>,
) {
    let mut wanted = HashMap::new();
    for shot in chosen.shots.iter().filter(|shot| !shot.view.draws_lights) {
        let Ok((exposure, layers)) = cameras.get(shot.camera) else { continue };
        for light in shot.frame.lights(settings.max_lights) {
            let point = PointLight {
                color: Color::srgb_from_array(light.color),
                intensity: FIT * light.strength * (2.0 * PI * light.radius).powi(2) * white_of(exposure),
                range: light.radius,
                ..default()
            };
            wanted.entry(light.id).or_insert((point, Transform::from_translation(light.pos.into()), layers));
        }
    }
    // Transforms and visibility have been propagated already, so these bring their own.
    for (entity, id, mut light, mut transform, mut global) in &mut lights {
        match wanted.remove(&id.0) {
            Some((point, place, _)) => (*light, *transform, *global) = (point, place, place.into()),
            None => commands.entity(entity).try_despawn(),
        }
    }
    for (id, (point, place, layers)) in wanted {
        let layers = layers.cloned().unwrap_or_default();
        commands.spawn((
            EffectLight(id),
            point,
            place,
            GlobalTransform::from(place),
            InheritedVisibility::VISIBLE,
            layers,
        ));
    }
}
