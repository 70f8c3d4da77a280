//! A spell or a fire, which follows its entity.

use std::collections::BTreeMap;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use mizzle::{Handle, Value};

use crate::MizzleSystems;
use crate::engine::{self, Mizzle, MizzleFinished, report_for};
use crate::params::{self, IntoParam, Params};
use crate::space::{Space, group_of};

/// Plays an effect at its entity. It faces along −Z in 3D, and along X in 2D.
///
/// Inserting it again, or changing its name, starts it afresh. Removing it or despawning the entity ends it at once.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone, Debug)]
#[require(Transform, Visibility, MizzleInstance)]
#[component(on_discard = end)]
pub struct MizzleEffect {
    /// The name of a script, such as `campfire`.
    pub name: String,
    /// What it is aimed at. By default that is its own place.
    pub target: Option<Target>,
    /// How strong it is. 1 by default.
    pub intensity: f32,
    /// A factor of its time, which 0 pauses. 1 by default.
    pub speed: f32,
    /// With one, it looks the same every time. It is read as the effect starts.
    pub seed: Option<u64>,
    /// Turning this off ends it gently: living particles finish their lives. Turning it on starts it afresh.
    pub is_active: bool,
    /// Whether the entity is despawned once the effect has ended.
    pub despawn_when_finished: bool,
    /// Values for the script's params.
    #[reflect(ignore)]
    pub params: BTreeMap<String, Value>,
}

/// What an effect is aimed at.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// A place in the world.
    Point(Vec3),
    /// It is followed as it moves. If it is despawned, the aim stays where it last was.
    Entity(Entity),
}

impl From<Vec3> for Target {
    fn from(point: Vec3) -> Self {
        Target::Point(point)
    }
}

impl From<Vec2> for Target {
    fn from(point: Vec2) -> Self {
        Target::Point(point.extend(0.0))
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Target::Entity(entity)
    }
}

impl Default for MizzleEffect {
    fn default() -> Self {
        MizzleEffect::new("")
    }
}

impl MizzleEffect {
    /// One that stays with its entity, as a fire does.
    pub fn new(name: impl Into<String>) -> Self {
        MizzleEffect {
            name: name.into(),
            target: None,
            intensity: 1.0,
            speed: 1.0,
            seed: None,
            is_active: true,
            despawn_when_finished: false,
            params: Params::new(),
        }
    }

    /// A spell that is aimed at a point or an entity. It despawns its own entity when it is over.
    pub fn cast(name: impl Into<String>, target: impl Into<Target>) -> Self {
        MizzleEffect { target: Some(target.into()), despawn_when_finished: true, ..MizzleEffect::new(name) }
    }

    /// With one of the script's params set.
    pub fn with_param(mut self, name: impl Into<String>, value: impl IntoParam) -> Self {
        self.set_param(name, value);
        self
    }

    /// Sets one of the script's params.
    pub fn set_param(&mut self, name: impl Into<String>, value: impl IntoParam) {
        self.params.insert(name.into(), value.into_param());
    }
}

/// What is playing for a [`MizzleEffect`], which adds it.
#[derive(Component, Default, Debug)]
#[component(clone_behavior = Ignore, on_remove = end)]
pub struct MizzleInstance {
    handle: Option<Handle>,
    /// Those that were ended gently, and whose particles may still be in the air.
    earlier: Vec<Handle>,
    /// The name that was last started, until the effect is turned off.
    started: Option<String>,
    /// The engine's count of reloads when that failed, since the next may mend it.
    failed_at: Option<u64>,
    params: Params,
}

impl MizzleInstance {
    /// For the engine's own calls, such as `signal_of`. There is one from the effect's first frame until it has ended.
    pub fn handle(&self) -> Option<Handle> {
        self.handle
    }

    fn let_go(&mut self, mizzle: &mut Mizzle) {
        self.earlier.retain(|&earlier| mizzle.is_playing(earlier));
        if let Some(handle) = self.handle.take() {
            mizzle.instance(handle).stop();
            mizzle.owners.remove(&handle);
            self.earlier.push(handle);
        }
    }

    fn start(&mut self, effect: &MizzleEffect, entity: Entity, mizzle: &mut Mizzle) {
        self.let_go(mizzle);
        (self.started, self.failed_at) = (Some(effect.name.clone()), None);
        self.params.clear();
        match mizzle.play(&effect.name) {
            Ok(handle) => {
                self.handle = Some(handle);
                mizzle.owners.insert(handle, entity);
                if let Some(seed) = effect.seed {
                    mizzle.instance(handle).set_seed(seed);
                }
            }
            Err(error) => {
                self.failed_at = Some(mizzle.reloads());
                report_for(entity, error);
            }
        }
    }
}

fn end(mut world: DeferredWorld, context: HookContext) {
    let Some(mut instance) = world.get_mut::<MizzleInstance>(context.entity) else { return };
    let MizzleInstance { handle, earlier, .. } = std::mem::take(&mut *instance);
    let Some(mut mizzle) = world.get_resource_mut::<Mizzle>() else { return };
    for handle in earlier.into_iter().chain(handle) {
        mizzle.instance(handle).kill();
        mizzle.owners.remove(&handle);
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<MizzleEffect>().add_systems(
        PostUpdate,
        (steer.in_set(MizzleSystems::Steer), finish.in_set(MizzleSystems::Update).after(engine::update)),
    );
}

fn steer(
    mut mizzle: ResMut<Mizzle>,
    mut effects: Query<(
        Entity,
        Ref<MizzleEffect>,
        &mut MizzleInstance,
        Ref<GlobalTransform>,
        Ref<InheritedVisibility>,
        Option<Ref<RenderLayers>>,
    )>,
    targets: Query<&GlobalTransform>,
    mut unlayered: RemovedComponents<RenderLayers>,
    mut last_space: Local<Option<Space>>,
) {
    let space = mizzle.space;
    let are_all_stale = (last_space.replace(space) != Some(space)) | (unlayered.read().count() > 0);
    for (entity, effect, mut own, transform, visibility, layers) in &mut effects {
        let may_be_mended = own.failed_at.is_some_and(|reloads| reloads != mizzle.reloads());
        let has_changed =
            effect.is_changed() || visibility.is_changed() || layers.as_ref().is_some_and(Ref::is_changed);
        let is_stale = has_changed || may_be_mended || are_all_stale;
        if is_stale && effect.is_active && (may_be_mended || own.started.as_ref() != Some(&effect.name)) {
            own.start(&effect, entity, &mut mizzle);
        }
        let Some(handle) = own.handle else {
            if !effect.is_active && own.started.is_some() {
                (own.started, own.failed_at) = (None, None);
            }
            continue;
        };
        if is_stale {
            let group = group_of(layers.as_deref());
            for &handle in own.earlier.iter().chain([&handle]) {
                let mut instance = mizzle.instance(handle);
                instance.set_speed(effect.speed).set_intensity(effect.intensity);
                instance.set_visible(visibility.get() && group.is_some()).set_group(group.unwrap_or(0));
            }
            params::apply(&effect.params, &mut own.params, &mut mizzle.instance(handle), entity);
            if !effect.is_active && own.started.take().is_some() {
                mizzle.instance(handle).stop();
            }
        }
        if is_stale || transform.is_changed() {
            space.place(&mut mizzle.instance(handle), &transform);
        }
        let target = match effect.target {
            Some(Target::Point(point)) => is_stale.then_some(point),
            Some(Target::Entity(target)) => targets.get(target).ok().map(GlobalTransform::translation),
            None => None,
        };
        if let Some(target) = target {
            mizzle.instance(handle).set_target(space.to_engine(target));
        }
    }
}

fn finish(
    mut commands: Commands,
    mut mizzle: ResMut<Mizzle>,
    mut effects: Query<(Entity, &MizzleEffect, &mut MizzleInstance)>,
    mut messages: MessageWriter<MizzleFinished>,
) {
    for (entity, effect, mut own) in &mut effects {
        let has_ended = own.handle.is_some_and(|handle| !mizzle.is_playing(handle));
        if has_ended {
            own.let_go(&mut mizzle);
            messages.write(MizzleFinished { entity });
        }
        if effect.despawn_when_finished && (has_ended || own.failed_at.is_some()) {
            commands.entity(entity).try_despawn();
        }
    }
}
