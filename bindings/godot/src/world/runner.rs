//! The hidden node that updates a world in every frame, and draws it just before Godot does.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;

use super::{Notice, Shared};
use crate::nodes;

#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
pub struct MizzleWorld {
    world: Option<Shared>,
    /// The nodes that have entered the tree or left it since the last frame. It is apart from the world, which adds nodes.
    changed: Rc<RefCell<Vec<InstanceId>>>,
    connections: Vec<(Gd<Object>, &'static str, Callable)>,
    base: Base<Node>,
}

impl MizzleWorld {
    /// It waits for the end of the frame, since a viewport cannot take a child while a scene is entering it.
    pub fn start(world: Shared, viewport: &Gd<Viewport>) {
        let viewport = viewport.instance_id();
        let add = Callable::from_fn("start_mizzle", move |_| {
            let Ok(mut viewport) = Gd::<Node>::try_from_instance_id(viewport) else { return };
            let mut runner = MizzleWorld::new_alloc();
            runner.bind_mut().world = Some(world.clone());
            runner.set_process_mode(ProcessMode::ALWAYS);
            runner.set_process_priority(i32::MAX);
            viewport.add_child_ex(&runner).internal(InternalMode::BACK).done();
        });
        add.call_deferred(&[]);
    }

    fn connect(&mut self, mut source: Gd<Object>, signal: &'static str, callable: Callable) {
        // The crate's own `connect` has the editor warn on leaving, even of a connection that has been undone.
        source.call("connect", &[signal.to_variant(), callable.to_variant()]);
        self.connections.push((source, signal, callable));
    }
}

#[godot_api]
impl INode for MizzleWorld {
    fn enter_tree(&mut self) {
        let (tree, world, runner) = (self.base().get_tree(), self.world.clone(), self.base().clone());
        let mut pending: Vec<Gd<Node>> = tree.get_root().into_iter().map(Gd::upcast).collect();
        while let Some(node) = pending.pop() {
            self.changed.borrow_mut().push(node.instance_id());
            pending.extend(node.get_children_ex().include_internal(true).done().iter_shared());
        }
        for signal in ["node_added", "node_removed"] {
            let changed = self.changed.clone();
            let note =
                move |args: &[&Variant]| changed.borrow_mut().extend(args.first().and_then(|node| node.object_id()));
            self.connect(tree.clone().upcast(), signal, Callable::from_fn("note_node", note));
        }
        let changed = self.changed.clone();
        let draw = move |_: &[&Variant]| {
            let Some(world) = world.as_ref().filter(|world| world.try_borrow_mut().is_ok()) else { return };
            // A scene that has just been changed to is drawn once before it is processed.
            if world.borrow().is_stale {
                step(world, changed.take(), 0.0, &mut runner.clone());
            }
            world.borrow_mut().draw(&mut runner.clone());
        };
        self.connect(RenderingServer::singleton().upcast(), "frame_pre_draw", Callable::from_fn("draw_mizzle", draw));
    }

    fn exit_tree(&mut self) {
        for (mut source, signal, callable) in self.connections.drain(..) {
            source.disconnect(signal, &callable);
        }
        self.world.iter().for_each(|world| world.borrow_mut().cameras.clear());
    }

    fn process(&mut self, dt: f64) {
        let (Some(shared), mut runner) = (self.world.clone(), self.base().clone()) else { return };
        let changed = self.changed.take();
        // The nodes that it adds and the handlers that it calls may reach this node.
        let _released = self.base_mut();
        let runs = |id: &InstanceId| Gd::<Node>::try_from_instance_id(*id).is_ok_and(|node| node.can_process());
        let is_still = runner.get_tree().is_paused() && !shared.borrow().owners.values().any(runs);
        step(&shared, changed, if is_still { 0.0 } else { dt }, &mut runner);
    }
}

fn step(world: &Shared, changed: Vec<InstanceId>, dt: f64, runner: &mut Node) {
    let weather = world.borrow_mut().prepare(changed);
    weather.into_iter().for_each(|owner| nodes::tell(owner, Notice::WillUpdate));
    let notices = world.borrow_mut().update(dt, runner);
    notices.into_iter().for_each(|(owner, notice)| nodes::tell(owner, notice));
}
