//! One engine for each of Godot's worlds, and the hidden node that runs it.

mod runner;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::classes::{DisplayServer, Viewport};
use godot::prelude::*;
use mizzle::{Engine, Handle, Space};

use crate::cameras::Cameras;
use crate::lights::Lights;
use crate::scenery::Scenery;
use crate::settings::{self, Settings, is_editor};
use crate::sounds::Sounds;
use crate::{log, pack, refused, values};
use runner::MizzleWorld;

pub type Shared = Rc<RefCell<World>>;

/// A 3D world's scenario, or a 2D world's canvas.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Spatial(Rid),
    Canvas(Rid),
}

impl Place {
    pub fn of(viewport: &Gd<Viewport>, is_2d: bool) -> Option<Place> {
        Some(match is_2d {
            true => Place::Canvas(viewport.find_world_2d()?.get_canvas()),
            false => Place::Spatial(viewport.find_world_3d()?.get_scenario()),
        })
    }

    pub fn is_2d(self) -> bool {
        matches!(self, Place::Canvas(_))
    }

    pub fn shows_in(self, viewport: &Gd<Viewport>) -> bool {
        Place::of(viewport, self.is_2d()) == Some(self)
    }
}

/// What a node is told once the world is no longer borrowed, since its handlers may play effects.
pub enum Notice {
    Event(StringName, Variant),
    Finished,
    Reloaded,
    /// For the weather, before and after each update.
    WillUpdate,
    HasUpdated,
}

pub struct World {
    pub engine: Engine,
    pub place: Place,
    /// The weathers' nodes that are in the tree. The last is in charge.
    pub weathers: Vec<InstanceId>,
    /// The node that each instance belongs to.
    pub owners: HashMap<Handle, InstanceId>,
    pub cameras: Cameras,
    scenery: Scenery,
    lights: Lights,
    sounds: Sounds,
    reloads: u64,
    /// Whether a weather has come since the last update.
    pub is_stale: bool,
}

thread_local!(static WORLDS: RefCell<HashMap<Place, Weak<RefCell<World>>>> = RefCell::default());

pub fn existing(node: &Node, is_2d: bool) -> Option<Shared> {
    let place = Place::of(&node.get_viewport()?, is_2d)?;
    WORLDS.with_borrow(|worlds| worlds.get(&place)?.upgrade())
}

/// The world that a node is in. It is made if need be, and lasts as long as the outermost viewport that shows it.
pub fn of(node: &Node, is_2d: bool) -> Option<Shared> {
    if let Some(known) = existing(node, is_2d) {
        return Some(known);
    }
    let mut viewport = node.get_viewport()?;
    let place = Place::of(&viewport, is_2d)?;
    let outer_of = |inner: &Gd<Viewport>| inner.get_parent()?.get_viewport().filter(|outer| place.shows_in(outer));
    while let Some(outer) = outer_of(&viewport) {
        viewport = outer;
    }
    let world = Rc::new(RefCell::new(World::new(place)));
    WORLDS.with_borrow_mut(|worlds| {
        worlds.retain(|_, world| world.strong_count() > 0);
        worlds.insert(place, Rc::downgrade(&world))
    });
    MizzleWorld::start(world.clone(), &viewport);
    Some(world)
}

impl World {
    fn new(place: Place) -> World {
        let metre = settings::pixels_per_metre();
        let canvas = Space::new([metre, 0.0, 0.0], [0.0, 0.0, metre], [0.0, metre, 0.0]).ok().filter(|_| place.is_2d());
        let mut engine = pack::new_engine().with_space(canvas.unwrap_or_default());
        engine.set_sound(!is_editor() && DisplayServer::singleton().get_name() != "headless");
        let (reloads, (owners, cameras, scenery, lights, sounds)) = (engine.reloads(), Default::default());
        World {
            engine,
            place,
            weathers: Vec::new(),
            owners,
            cameras,
            scenery,
            lights,
            sounds,
            reloads,
            is_stale: false,
        }
    }

    /// Takes in the scene. `changed` has the nodes that have entered the tree or left it. Returns the weather's node.
    fn prepare(&mut self, changed: Vec<InstanceId>) -> Option<InstanceId> {
        for id in changed {
            self.cameras.look_at(id);
            if !self.place.is_2d() {
                self.scenery.look_at(id, self.place, &mut self.engine);
            }
        }
        let settings = Settings::read();
        self.engine.set_quality(settings.quality);
        self.engine.set_flash_scale(settings.flash_scale);
        self.cameras.choose(self.place, &mut self.engine);
        self.scenery.update(self.place, self.cameras.main_position(), &mut self.engine);
        if is_editor() && !self.owners.is_empty() {
            self.cameras.ask_for_a_frame();
        }
        self.is_stale = false;
        self.owners.get(&Handle::WEATHER).copied()
    }

    fn update(&mut self, dt: f64, runner: &mut Node) -> Vec<(InstanceId, Notice)> {
        self.engine.update(dt);
        self.sounds.follow(self.engine.sounds(), self.place, runner);
        self.engine.take_diagnostics().iter().for_each(log::report);

        let (engine, is_2d) = (&self.engine, self.place.is_2d());
        let position = |pos| match is_2d {
            true => values::on_canvas(engine.space().to_host(pos)).to_variant(),
            false => Vector3::from_array(pos).to_variant(),
        };
        let events = engine.events().iter().filter_map(|event| {
            let owner = *self.owners.get(&event.handle)?;
            Some((owner, Notice::Event((&*event.name).into(), values::to_variant(&event.data, &position))))
        });
        let weather = self.owners.get(&Handle::WEATHER).map(|&owner| (owner, Notice::HasUpdated));
        let mut notices: Vec<_> = weather.into_iter().chain(events).collect();
        if std::mem::replace(&mut self.reloads, engine.reloads()) != engine.reloads() {
            notices.extend(self.owners.values().map(|&owner| (owner, Notice::Reloaded)));
            refused::retry(&mut runner.get_tree());
        }
        let finished = self.owners.extract_if(|&handle, _| handle != Handle::WEATHER && !engine.is_playing(handle));
        notices.extend(finished.map(|(_, owner)| (owner, Notice::Finished)));
        notices
    }

    fn draw(&mut self, runner: &mut Node) {
        let lights = self.cameras.draw(self.place, &mut self.engine, Settings::read().lights);
        self.lights.follow(&lights, self.place, runner);
    }
}
