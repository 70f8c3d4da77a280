//! The engine as a resource, its update, and what it tells the game.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::AssetPath;
use bevy::prelude::*;
use mizzle::{Diagnostic, Engine, Handle, Limits, Severity, Value};

use crate::render::PendingShaders;
use crate::space::Space;
use crate::{MizzleSystems, pack};

/// A game may change these as it runs, except for `packs` and `limits`, which are read as it starts.
#[derive(Resource, Clone, Debug)]
pub struct MizzleSettings {
    /// Folders or zips among the assets, each laid over those before it and over the bundled pack. By default, `mizzle`.
    pub packs: Vec<AssetPath<'static>>,
    /// What scripts may use.
    pub limits: Limits,
    /// From 0 to 1, the default. It thins the particles and simplifies the sky.
    pub quality: f32,
    /// From 0 to 1, the default. It dims flashes.
    pub flash_scale: f32,
    /// How many of the effects' lights become `PointLight`s, for each camera. 8 by default.
    pub max_lights: usize,
    /// The size of a metre in 2D. 32 by default.
    pub pixels_per_meter: f32,
}

impl Default for MizzleSettings {
    fn default() -> Self {
        MizzleSettings {
            packs: vec!["mizzle".into()],
            limits: Limits::default(),
            quality: 1.0,
            flash_scale: 1.0,
            max_lights: 8,
            pixels_per_meter: 32.0,
        }
    }
}

/// The [`Engine`], for all that the components do not cover, such as `signal`, `preload` and `synchronize`.
///
/// Its positions are in metres with Y up, as in a 3D scene. In 2D, convert them with [`to_engine`](Self::to_engine).
#[derive(Resource, Deref, DerefMut)]
pub struct Mizzle {
    #[deref]
    pub(crate) engine: Engine,
    pub(crate) space: Space,
    /// The entity that each instance belongs to.
    pub(crate) owners: HashMap<Handle, Entity>,
    pending: PendingShaders,
}

impl Mizzle {
    /// Where a point of Bevy's world is to the engine. In 3D they are the same.
    pub fn to_engine(&self, point: Vec3) -> [f32; 3] {
        self.space.to_engine(point)
    }

    /// The reverse of [`to_engine`](Self::to_engine). In 2D it drops the height.
    pub fn to_world(&self, point: [f32; 3]) -> Vec3 {
        self.space.to_world(point)
    }

    /// How many shaders were still being built when a frame was last drawn. The CPU stands in for them meanwhile.
    pub fn shaders_pending(&self) -> usize {
        self.pending.get()
    }
}

/// A script has called `fx:event`, as `thunder` does for each strike.
#[derive(Message, Clone, Debug)]
pub struct MizzleEvent {
    /// The effect's or the weather's. There is none for what was played straight on the engine.
    pub entity: Option<Entity>,
    /// The name that the script gave it.
    pub name: Arc<str>,
    /// The `pos` of its data, in Bevy's world.
    pub position: Option<Vec3>,
    /// All that the script sent with it.
    pub data: Value,
}

/// A [`MizzleEffect`](crate::MizzleEffect) has ended, and its last particle has gone.
#[derive(Message, Clone, Copy, Debug)]
pub struct MizzleFinished {
    /// It is despawned by now, if it asked to be.
    pub entity: Entity,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<MizzleSettings>().add_message::<MizzleEvent>().add_message::<MizzleFinished>().add_systems(
        PostUpdate,
        (
            follow_settings.run_if(resource_changed::<MizzleSettings>).in_set(MizzleSystems::Observe),
            update.in_set(MizzleSystems::Update),
        ),
    );
}

pub(crate) fn start(world: &mut World) {
    let settings = world.resource::<MizzleSettings>();
    let engine = Engine::new(pack::open(&settings.packs, world.resource()), settings.limits.clone());
    let pending = world.get_resource_or_init::<PendingShaders>().clone();
    world.insert_resource(Mizzle { engine, space: Space::Spatial, owners: HashMap::new(), pending });
}

fn follow_settings(settings: Res<MizzleSettings>, mut mizzle: ResMut<Mizzle>) {
    mizzle.set_quality(settings.quality);
    mizzle.set_flash_scale(settings.flash_scale);
}

pub(crate) fn update(time: Res<Time>, mut mizzle: ResMut<Mizzle>, mut messages: MessageWriter<MizzleEvent>) {
    mizzle.update(time.delta_secs_f64());
    mizzle.take_diagnostics().iter().for_each(report);
    for event in mizzle.events() {
        let pos = if let Value::Table(entries) = &event.data { entries.get("pos") } else { None };
        messages.write(MizzleEvent {
            entity: mizzle.owners.get(&event.handle).copied(),
            name: event.name.clone(),
            position: if let Some(&Value::Vector(pos)) = pos { Some(mizzle.to_world(pos)) } else { None },
            data: event.data.clone(),
        });
    }
}

pub(crate) fn report(diagnostic: &Diagnostic) {
    match diagnostic.severity {
        Severity::Print => info!(target: "mizzle", "{diagnostic}"),
        Severity::Warning => warn!(target: "mizzle", "{diagnostic}"),
        _ => error!(target: "mizzle", "{diagnostic}"),
    }
}

/// For a mistake in how a component is set up.
pub(crate) fn report_for(entity: Entity, error: impl std::fmt::Display) {
    error!(target: "mizzle", "entity {entity}: {error}");
}
