//! Lights the scene from mizzle's sky, and puts the game's own light back when the sky goes.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use mizzle::Environment;

use crate::MizzleSystems;
use crate::cameras::{self, Cameras};
use crate::engine::Mizzle;
use crate::lights::white_of;
use crate::weather::Playing;

/// Of the ambient light, this share comes from every side. The rest comes from high in the sun's half of the sky, so that
/// things keep their shape on an overcast day.
const EVEN_SHARE: f32 = 0.6;

/// A light that the plug-in has spawned.
#[derive(Component, PartialEq)]
enum SkyLight {
    Sun,
    Overcast,
}

/// What the game had before.
#[derive(Resource, Default)]
struct Originals {
    sun: Option<(Entity, DirectionalLight, Quat)>,
    ambient: Option<GlobalAmbientLight>,
    fogs: EntityHashMap<Option<DistanceFog>>,
}

pub(crate) fn plugin(app: &mut App) {
    let system = follow.run_if(resource_exists::<GlobalAmbientLight>);
    app.init_resource::<Originals>()
        .add_systems(PostUpdate, system.in_set(MizzleSystems::Present).before(cameras::shoot));
}

#[derive(SystemParam)]
struct Lighting<'w, 's> {
    commands: Commands<'w, 's>,
    originals: ResMut<'w, Originals>,
    ambient: ResMut<'w, GlobalAmbientLight>,
    suns: Query<
        'w,
        's,
        (
            Entity,
            &'static mut DirectionalLight,
            &'static mut Transform,
            &'static mut GlobalTransform,
            Option<&'static SkyLight>,
        ),
    >,
    cameras: Query<'w, 's, (Option<&'static Exposure>, Option<&'static mut DistanceFog>), With<Camera>>,
}

fn follow(mut mizzle: ResMut<Mizzle>, playing: Res<Playing>, chosen: Res<Cameras>, mut lighting: Lighting) {
    let Some(light) = playing.sky.and_then(|_| mizzle.environment()) else { return lighting.restore() };
    let white = white_of(chosen.main().and_then(|camera| lighting.cameras.get(camera).ok()?.0));
    let (sun, ambient) = (Vec3::from(light.sun), Color::srgb_from_array(light.ambient));
    // Bevy divides a light by π on a matt surface.
    lighting.shine(SkyLight::Sun, sun, Color::srgb_from_array(light.sunlight), PI * white);
    lighting.shine(SkyLight::Overcast, sun.with_y(1.3), ambient, PI * white * (1.1 - EVEN_SHARE));
    let own = GlobalAmbientLight { color: ambient, brightness: white * EVEN_SHARE, ..*lighting.ambient };
    let earlier = std::mem::replace(&mut *lighting.ambient, own);
    lighting.originals.ambient.get_or_insert(earlier);
    lighting.set_fog(&light, &chosen);
}

impl Lighting<'_, '_> {
    /// The game's own first light is the sun, if it has one.
    fn shine(&mut self, role: SkyLight, from: Vec3, color: Color, illuminance: f32) {
        let aim = Transform::IDENTITY.looking_to(-from, Vec3::Y);
        let spawned = self.suns.iter().find(|(.., own)| *own == Some(&role)).map(|(entity, ..)| entity);
        let borrowed = (role == SkyLight::Sun).then(|| self.borrow_sun()).flatten();
        if let Some(spare) = spawned.filter(|_| borrowed.is_some()) {
            self.commands.entity(spare).try_despawn();
        }
        let Some((_, mut light, mut transform, mut global, _)) =
            borrowed.or(spawned).and_then(|own| self.suns.get_mut(own).ok())
        else {
            let light =
                DirectionalLight { color, illuminance, shadow_maps_enabled: role == SkyLight::Sun, ..default() };
            self.commands.spawn((role, light, aim, GlobalTransform::from(aim), InheritedVisibility::VISIBLE));
            return;
        };
        (light.color, light.illuminance) = (color, illuminance);
        // It may have a parent that is turned.
        transform.rotation = (transform.rotation * global.rotation().inverse() * aim.rotation).normalize();
        *global = global.compute_transform().with_rotation(aim.rotation).into();
    }

    fn borrow_sun(&mut self) -> Option<Entity> {
        self.originals.sun.take_if(|(entity, ..)| !self.suns.contains(*entity));
        if self.originals.sun.is_none() {
            let first = self.suns.iter().find(|(.., role)| role.is_none());
            self.originals.sun = first.map(|(entity, light, transform, ..)| (entity, *light, transform.rotation));
        }
        self.originals.sun.map(|(entity, ..)| entity)
    }

    fn set_fog(&mut self, light: &Environment, chosen: &Cameras) {
        let (color, density) = (Color::srgb_from_array(light.fog_color), light.fog_density);
        let fog = DistanceFog { color, falloff: FogFalloff::Exponential { density }, ..default() };
        self.originals.fogs.retain(|&camera, _| self.cameras.contains(camera));
        for camera in chosen.all() {
            let earlier = match self.cameras.get_mut(camera) {
                Ok((_, Some(mut own))) => Some(std::mem::replace(&mut *own, fog.clone())),
                _ => {
                    self.commands.entity(camera).try_insert(fog.clone());
                    None
                }
            };
            self.originals.fogs.entry(camera).or_insert(earlier);
        }
    }

    fn restore(&mut self) {
        let Originals { sun, ambient: Some(ambient), fogs } = std::mem::take(&mut *self.originals) else { return };
        *self.ambient = ambient;
        for (entity, mut light, mut transform, _, role) in &mut self.suns {
            if role.is_some() {
                self.commands.entity(entity).try_despawn();
            } else if let Some((_, original, rotation)) = sun.filter(|(own, ..)| *own == entity) {
                (light.color, light.illuminance, transform.rotation) = (original.color, original.illuminance, rotation);
            }
        }
        for (camera, fog) in fogs {
            let Ok(mut camera) = self.commands.get_entity(camera) else { continue };
            match fog {
                Some(fog) => camera.try_insert(fog),
                None => camera.try_remove::<DistanceFog>(),
            };
        }
    }
}
