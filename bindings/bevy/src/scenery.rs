//! Gives the engine the triangles of the level: every visible mesh that stays where it is.

use std::time::Duration;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use mizzle::{SceneryId, SceneryKind, Triangles};

use crate::cameras::{self, Cameras};
use crate::engine::{Mizzle, report_for};
use crate::{MizzleEffect, MizzleSystems, MizzleWeather, MizzleZone};

/// A mesh that has changed is left out until it has been still for this long.
const SETTLING: Duration = Duration::from_secs(1);

/// The weather passes through the meshes at and under this entity. On a camera, it keeps effects out of that camera.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct MizzleIgnore;

/// The meshes at and under this entity are the surface of water.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct MizzleWater;

/// A mesh's triangles, as the engine takes them for `set_shape`.
///
/// # Errors
/// If it is not made of triangles, or only the render world has it.
pub fn triangles_of(mesh: &Mesh) -> Result<Triangles> {
    let positions =
        mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or("the positions are not three floats")?;
    let indices: Vec<u32> = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let corners = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices,
        PrimitiveTopology::TriangleStrip => {
            let wound = |(place, own): (usize, &[u32])| [own[place % 2], own[1 - place % 2], own[2]];
            indices.windows(3).enumerate().flat_map(wound).collect()
        }
        _ => return Err("the mesh is made of lines or points".into()),
    };
    Ok(Triangles::new(positions.to_vec(), corners)?)
}

/// All about an entity that decides its triangles, but for the contents of its mesh.
#[derive(PartialEq)]
struct Look {
    mesh: AssetId<Mesh>,
    transform: GlobalTransform,
    kind: SceneryKind,
}

#[derive(Resource, Default)]
struct Scenery {
    known: EntityHashMap<(Look, Option<SceneryId>)>,
    /// When each that is left out for now is to be added.
    due: EntityHashMap<Duration>,
    /// Those that must be looked at again, with all that is under them.
    stale: EntityHashSet,
    followed: Option<Entity>,
    /// A game that has played nothing pays nothing.
    is_wanted: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<MizzleIgnore>().register_type::<MizzleWater>().init_resource::<Scenery>();
    app.add_observer(|event: On<Remove, (Mesh3d, MizzleIgnore, MizzleWater)>, mut scenery: ResMut<Scenery>| {
        scenery.mark_stale(event.entity);
    });
    app.add_observer(|event: On<Add, (MizzleIgnore, MizzleWater, SkinnedMesh)>, mut scenery: ResMut<Scenery>| {
        scenery.mark_stale(event.entity);
    });
    let is_wanted =
        |scenery: Res<Scenery>, users: Query<(), Or<(With<MizzleWeather>, With<MizzleEffect>, With<MizzleZone>)>>| {
            scenery.is_wanted || !users.is_empty()
        };
    let systems = (notice, add).chain().run_if(resource_exists::<Assets<Mesh>>).run_if(is_wanted);
    app.add_systems(PostUpdate, systems.in_set(MizzleSystems::Observe).after(cameras::choose));
}

impl Scenery {
    fn mark_stale(&mut self, entity: Entity) {
        if self.is_wanted {
            self.stale.insert(entity);
        }
    }
}

#[derive(SystemParam)]
struct Level<'w, 's> {
    meshes:
        Query<'w, 's, (&'static Mesh3d, &'static GlobalTransform, &'static InheritedVisibility), Without<SkinnedMesh>>,
    markers: Query<'w, 's, (Has<MizzleIgnore>, Has<Camera>, Has<MizzleWater>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    cameras: Query<'w, 's, Entity, With<Camera>>,
    weathers: Query<'w, 's, &'static MizzleWeather>,
}

impl Level<'_, '_> {
    /// `None` if it is no scenery. The player is none, nor what carries a camera or is carried by one.
    fn look_of(&self, entity: Entity, followed: Option<Entity>) -> Option<Look> {
        let (mesh, transform, _) = self.meshes.get(entity).ok().filter(|(.., visibility)| visibility.get())?;
        let mut kind = SceneryKind::Solid;
        for own in self.parents.iter_ancestors(entity).chain([entity]) {
            let (is_ignored, is_camera, is_water) = self.markers.get(own).ok()?;
            if is_ignored || is_camera || Some(own) == followed {
                return None;
            }
            kind = if is_water { SceneryKind::Water } else { kind };
        }
        let carries_camera =
            self.cameras.iter().any(|camera| self.parents.iter_ancestors(camera).any(|own| own == entity));
        (!carries_camera).then_some(Look { mesh: mesh.id(), transform: *transform, kind })
    }
}

fn notice(
    mut scenery: ResMut<Scenery>,
    mut mizzle: ResMut<Mizzle>,
    time: Res<Time<Real>>,
    level: Level,
    moved: Query<Entity, (With<Mesh3d>, Or<(Changed<Mesh3d>, Changed<GlobalTransform>, Changed<InheritedVisibility>)>)>,
    reshaped: Query<Entity, AssetChanged<Mesh3d>>,
) {
    let Scenery { known, due, stale, followed, is_wanted } = &mut *scenery;
    *is_wanted = true;
    let weather = mizzle.owners.get(&mizzle::Handle::WEATHER).and_then(|&own| level.weathers.get(own).ok());
    let follows = weather.or_else(|| level.weathers.iter().last()).and_then(|weather| weather.follow);
    if *followed != follows {
        stale.extend(std::mem::replace(followed, follows).into_iter().chain(follows));
    }

    let marked = stale.drain().flat_map(|root| level.children.iter_descendants(root).chain([root]));
    let changes =
        marked.chain(&moved).map(|entity| (entity, false)).chain(reshaped.iter().map(|entity| (entity, true)));
    for (entity, is_reshaped) in changes {
        let look = level.look_of(entity, follows);
        if known.get(&entity).map(|(look, _)| look) == look.as_ref() && !is_reshaped {
            continue;
        }
        let earlier = known.remove(&entity);
        let had_part = earlier.as_ref().and_then(|(_, part)| *part).map(|part| mizzle.remove_scenery(part)).is_some();
        let was_settling = due.remove(&entity).is_some_and(|when| when > time.elapsed());
        if let Some(look) = look {
            known.insert(entity, (look, None));
            due.insert(entity, time.elapsed() + if had_part || was_settling { SETTLING } else { Duration::ZERO });
        }
    }
}

fn add(
    mut scenery: ResMut<Scenery>,
    mut mizzle: ResMut<Mizzle>,
    time: Res<Time<Real>>,
    meshes: Res<Assets<Mesh>>,
    cameras: Res<Cameras>,
    transforms: Query<&GlobalTransform>,
) {
    let Scenery { known, due, .. } = &mut *scenery;
    let is_new_level = known.len() == due.len();
    let mut has_added = false;
    for (entity, _) in due.extract_if(|_, when| *when <= time.elapsed()) {
        let Some((look, part)) = known.get_mut(&entity) else { continue };
        // One that is still loading is noticed again when it comes.
        let Some(mesh) = meshes.get(look.mesh).filter(|mesh| mesh.primitive_topology().is_triangles()) else {
            continue;
        };
        let transform = look.transform.to_matrix().to_cols_array_2d();
        let added = triangles_of(mesh).and_then(|own| Ok(mizzle.add_scenery(own, transform, look.kind)?));
        let explain = |error| format!("its mesh cannot be scenery, so mend it or add `MizzleIgnore`: {error}");
        *part = added.map_err(|error| report_for(entity, explain(error))).ok();
        has_added = true;
    }
    // A level is loading, so a pause now is better than rain indoors for the first seconds.
    if let Some(camera) =
        cameras.main().and_then(|camera| transforms.get(camera).ok()).filter(|_| has_added && is_new_level)
    {
        mizzle.prepare_scenery(camera.translation().to_array());
    }
}
