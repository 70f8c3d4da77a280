//! Gives the engine the triangles of the level: every visible mesh that stays where it is.

use std::collections::BTreeMap;

use godot::classes::{GridMap, Time};
use godot::prelude::*;
use mizzle::{Engine, SceneryId, SceneryKind};

use crate::settings::is_editor;
use crate::world::Place;
use crate::{log, meshes, values};

const IGNORED: &str = "mizzle_ignore";
const WATER: &str = "mizzle_water";
/// What is under one of these moves.
const MOVERS: [&str; 6] =
    ["CharacterBody3D", "RigidBody3D", "PhysicalBone3D", "Skeleton3D", "Camera3D", "PathFollow3D"];
/// So many nodes are looked at again in each frame.
const POLLED: usize = 8;
/// One that has changed is left out until it has been still for so many milliseconds.
const SETTLING: u64 = 500;

/// All about a node that decides its triangles.
#[derive(PartialEq)]
struct Look {
    kind: SceneryKind,
    transform: Transform3D,
    /// They stand for its meshes.
    source: (Rid, Aabb, usize),
}

struct Entry {
    look: Option<Look>,
    /// When it changed, until it is added.
    changed_at: Option<u64>,
    part: Option<SceneryId>,
}

#[derive(Default)]
pub struct Scenery {
    entries: BTreeMap<InstanceId, Entry>,
    polled: Option<InstanceId>,
    /// Whether a level has come that the engine has yet to take in.
    is_fresh: bool,
}

impl Scenery {
    pub fn look_at(&mut self, id: InstanceId, place: Place, engine: &mut Engine) {
        let node = Gd::<Node3D>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree());
        let has_meshes =
            |node: &Gd<Node3D>| ["MeshInstance3D", "CSGShape3D", "GridMap"].iter().any(|own| node.is_class(*own));
        let Some(node) = node.filter(has_meshes) else {
            return self.entries.remove(&id).into_iter().for_each(|mut entry| entry.remove(engine));
        };
        let (look, now) = (look_of(&node, place), Time::singleton().get_ticks_msec());
        let was_empty = self.entries.is_empty();
        let entry = self.entries.entry(id).or_insert(Entry { look: None, changed_at: None, part: None });
        if entry.look != look {
            entry.remove(engine);
            let has_moved = std::mem::replace(&mut entry.look, look).is_some();
            entry.changed_at = Some(if has_moved { now + SETTLING } else { now });
        }
        if let Some(look) = entry.look.as_ref().filter(|_| entry.changed_at.take_if(|due| *due <= now).is_some()) {
            entry.part = add(&node, look, engine);
        }
        self.is_fresh |= was_empty;
    }

    pub fn update(&mut self, place: Place, camera: Option<Vector3>, engine: &mut Engine) {
        for _ in 0..POLLED.min(self.entries.len()) {
            let later =
                self.polled.and_then(|last| self.entries.range(last..).map(|(id, _)| *id).find(|id| *id != last));
            self.polled = later.or(self.entries.keys().next().copied());
            self.polled.into_iter().for_each(|id| self.look_at(id, place, engine));
        }
        // A scene is loading, so a pause now is better than rain indoors for the first seconds.
        if let Some(camera) = camera.filter(|_| std::mem::take(&mut self.is_fresh) && !is_editor()) {
            engine.prepare_scenery(camera.to_array());
        }
    }
}

impl Entry {
    fn remove(&mut self, engine: &mut Engine) {
        self.part.take().into_iter().for_each(|part| _ = engine.remove_scenery(part));
    }
}

/// `None` if it is no scenery.
fn look_of(node: &Gd<Node3D>, place: Place) -> Option<Look> {
    let is_edited = || {
        node.get_tree()
            .get_edited_scene_root()
            .is_some_and(|root| root == node.clone().upcast() || root.is_ancestor_of(node))
    };
    let line: Vec<Gd<Node>> =
        std::iter::successors(Some(node.clone().upcast::<Node>()), |own| own.get_parent()).collect();
    let is_left_out = |own: &Gd<Node>| own.is_in_group(IGNORED) || MOVERS.iter().any(|class| own.is_class(*class));
    if !node.is_visible_in_tree()
        || !place.shows_in(&node.get_viewport()?)
        || (is_editor() && !is_edited())
        || line.iter().any(is_left_out)
    {
        return None;
    }
    let source = match node.clone().try_cast::<GridMap>() {
        Ok(grid) => (Rid::Invalid, Aabb::default(), grid.get_used_cells().len()),
        Err(_) => meshes::of(node).first().map(|(_, mesh)| (mesh.get_rid(), mesh.get_aabb(), 0))?,
    };
    let kind = if line.iter().any(|own| own.is_in_group(WATER)) { SceneryKind::Water } else { SceneryKind::Solid };
    Some(Look { kind, transform: node.get_global_transform(), source })
}

fn add(node: &Gd<Node3D>, look: &Look, engine: &mut Engine) -> Option<SceneryId> {
    let added =
        meshes::triangles_of(node)?.and_then(|own| engine.add_scenery(own, values::columns(look.transform), look.kind));
    added.map_err(|error| log::node_error(node, error)).ok()
}
