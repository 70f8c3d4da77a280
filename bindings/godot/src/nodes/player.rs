//! What the 2D and the 3D effect have in common: one instance in the node's world.

use godot::prelude::*;
use mizzle::{Handle, InstanceMut};

use super::params::Params;
use crate::world::{self, Shared};
use crate::{log, refused};

#[derive(Default)]
pub struct Player {
    pub params: Params,
    playing: Option<(Shared, Handle)>,
    /// Those that it played before, whose particles may still be in the air.
    earlier: Vec<Handle>,
}

impl Player {
    /// An instance that is playing ends gently.
    pub fn play(&mut self, effect: &GString, node: &Gd<Node>, is_2d: bool) {
        if !node.is_inside_tree() {
            return log::node_error(node, "an effect can play only inside the scene tree");
        }
        self.let_go();
        refused::forget(node);
        let Some(shared) = world::of(node, is_2d).filter(|_| !effect.is_empty()) else { return };
        let world = &mut *shared.borrow_mut();
        match world.engine.play(&effect.to_string()) {
            Ok(handle) => {
                world.owners.insert(handle, node.instance_id());
                self.params.apply(None, &mut world.engine, handle, node);
                self.playing = Some((shared.clone(), handle));
            }
            Err(error) => refused::report(node, error),
        }
    }

    fn let_go(&mut self) {
        let Some((shared, handle)) = &self.playing else { return };
        let world = &mut *shared.borrow_mut();
        world.engine.instance(*handle).stop();
        world.owners.remove(handle);
        self.earlier.push(*handle);
        self.earlier.retain(|&earlier| world.engine.is_playing(earlier));
    }

    pub fn kill(&mut self) {
        self.let_go();
        if let Some((shared, _)) = self.playing.take() {
            self.earlier.drain(..).for_each(|handle| shared.borrow_mut().engine.instance(handle).kill());
        }
    }

    pub fn steer(&self, steer: impl FnOnce(&mut InstanceMut)) {
        if let Some((shared, handle)) = &self.playing {
            steer(&mut shared.borrow_mut().engine.instance(*handle));
        }
    }

    pub fn set_speed(&self, speed: f32) {
        if let Some((shared, handle)) = &self.playing {
            for &handle in self.earlier.iter().chain([handle]) {
                shared.borrow_mut().engine.instance(handle).set_speed(speed);
            }
        }
    }

    pub fn set_param(&mut self, name: String, value: Variant, node: &Node) {
        self.params.set(name.clone(), value);
        if let Some((shared, handle)) = &self.playing {
            self.params.apply(Some(&name), &mut shared.borrow_mut().engine, *handle, node);
        }
    }

    pub fn is_playing(&self) -> bool {
        self.playing.as_ref().is_some_and(|(shared, handle)| shared.borrow().engine.is_playing(*handle))
    }

    pub fn signal(&self, name: &GString) -> f64 {
        self.playing
            .as_ref()
            .map_or(0.0, |(shared, handle)| shared.borrow().engine.signal_of(*handle, &name.to_string()))
    }
}

pub fn preload(effect: &GString, node: &Node, is_2d: bool) {
    let Some(world) = world::of(node, is_2d).filter(|_| !effect.is_empty()) else { return };
    let loaded = world.borrow_mut().engine.preload(&effect.to_string());
    loaded.unwrap_or_else(|error| log::node_error(node, error));
}

/// Everything about an effect's node that is the same in 2D and in 3D. The node supplies `place` and `stand`.
macro_rules! effect_node {
    ($class:ident, $interface:ident, $notification:ident, $point:ty, $is_2d:literal, { $($own_methods:tt)* }) => {
        #[godot_api]
        impl $class {
            /// The effect's script has called `fx:event`. Its data's `pos` is a global position.
            #[signal]
            fn event(name: StringName, data: Variant);

            /// The effect has ended, and its last particle has gone.
            #[signal]
            fn finished();

            /// Plays [param effect] once at [param from], aimed at [param to], in a new child of [param parent] that frees
            /// itself afterwards. It returns that node, whose params and signals can then be used.
            #[func]
            fn cast(mut parent: Gd<Node>, effect: GString, from: $point, to: $point) -> Gd<Self> {
                let mut node = Self::new_alloc();
                {
                    let own = &mut *node.bind_mut();
                    (own.effect, own.free_when_finished, own.cast_target) = (effect, true, Some(to));
                }
                node.set_as_top_level(true);
                Self::stand(&mut node, from, to);
                parent.add_child(&node);
                if node.is_inside_tree() && !node.bind().is_playing() {
                    node.queue_free();
                }
                node
            }

            /// Starts the effect afresh. If it was playing, the particles that it had finish their lives.
            #[func]
            fn play(&mut self) {
                let node = self.base().clone().upcast();
                self.player.play(&self.effect, &node, $is_2d);
                if self.seed != 0 {
                    let seed = mizzle::godot::seed_as_in_viewer(self.seed as u64, &self.effect.to_string());
                    self.player.steer(|instance| _ = instance.set_seed(seed));
                }
                self.steer();
            }

            /// Ends the effect gently: living particles finish their lives.
            #[func]
            fn stop(&mut self) {
                crate::refused::forget(&self.base().clone().upcast());
                self.player.steer(|instance| instance.stop());
            }

            /// Ends the effect at once. [signal finished] is not emitted.
            #[func]
            fn kill(&mut self) {
                crate::refused::forget(&self.base().clone().upcast());
                self.player.kill();
            }

            /// Jumps ahead, as for a spell that another player cast a moment ago.
            #[func]
            fn skip(&mut self, seconds: f64) {
                self.player.steer(|instance| _ = instance.skip(seconds));
            }

            /// Sets a number of the script's `fx.state`.
            #[func]
            fn set_state(&mut self, name: GString, value: f64) {
                let node = self.base().clone();
                self.player.steer(|instance| {
                    if let Err(error) = instance.set_state(&name.to_string(), value) {
                        log::node_error(&node, error);
                    }
                });
            }

            $($own_methods)*

            /// Whether the effect, or any of its particles, has yet to end.
            #[func]
            fn is_playing(&self) -> bool {
                self.player.is_playing()
            }

            /// The number that the effect's script has set with `fx:signal`, or 0.
            #[func]
            fn get_value(&self, name: GString) -> f64 {
                self.player.signal(&name)
            }

            #[func]
            fn set_effect(&mut self, effect: GString) {
                if !std::mem::replace(&mut self.effect, effect).is_empty() {
                    self.player.params.clear();
                }
                self.base_mut().notify_property_list_changed();
                if self.base().is_inside_tree() && (self.autoplay || self.is_playing()) {
                    self.kill();
                    self.play();
                }
            }

            #[func]
            fn set_autoplay(&mut self, on: bool) {
                self.autoplay = on;
                if is_editor() && self.base().is_inside_tree() {
                    if on { self.play() } else { self.kill() }
                }
            }

            #[func]
            fn set_intensity(&mut self, intensity: f32) {
                self.intensity = intensity;
                self.steer();
            }

            #[func]
            fn set_speed_scale(&mut self, scale: f32) {
                self.speed_scale = scale;
                self.steer();
            }

            #[func]
            fn set_target_position(&mut self, position: $point) {
                (self.target_position, self.cast_target) = (position, None);
                self.steer();
            }

            #[func]
            fn set_target(&mut self, path: NodePath) {
                self.target = path;
                self.steer();
            }

            #[func]
            fn _retry(&mut self) {
                self.play();
            }

            #[func]
            fn _follow_reload(&mut self) {
                if self.player.params.differ_from(&params::declared_by(&self.effect, false)) {
                    self.base_mut().notify_property_list_changed();
                }
            }
        }

        impl $class {
            fn steer(&mut self) {
                if !self.base().is_inside_tree() {
                    return;
                }
                let (is_visible, has_target) = (self.base().is_visible_in_tree(), !self.target.is_empty());
                self.player.set_speed(if self.base().can_process() { self.speed_scale } else { 0.0 });
                self.player.steer(|instance| {
                    instance.set_intensity(self.intensity).set_visible(is_visible);
                    self.place(instance);
                });
                self.base_mut().set_process_internal(has_target);
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                use $notification as Told;
                match what {
                    Told::ENTER_TREE => {
                        self.base_mut().set_notify_transform(true);
                        if self.autoplay {
                            self.play();
                        } else {
                            player::preload(&self.effect, &self.base(), $is_2d);
                        }
                    }
                    Told::EXIT_TREE => self.kill(),
                    // In a thread group, it is processed on another thread than the world is.
                    Told::INTERNAL_PROCESS if !godot::sys::is_main_thread() => {
                        self.base_mut().call_deferred("notification", &[i32::from(what).to_variant()]);
                    }
                    Told::TRANSFORM_CHANGED
                    | Told::VISIBILITY_CHANGED
                    | Told::INTERNAL_PROCESS
                    | Told::PAUSED
                    | Told::UNPAUSED
                    | Told::ENABLED
                    | Told::DISABLED => self.steer(),
                    _ => {}
                }
            }

            fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
                self.player.params.list(params::declared_by(&self.effect, false))
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                if property.property_name == "effect" && is_editor() {
                    pack::with_catalogue(|engine| values::offer(property, engine.effects()));
                }
            }

            fn on_get(&self, property: StringName) -> Option<Variant> {
                self.player.params.get(&params::name_in(&property)?).or_else(|| self.on_property_get_revert(property))
            }

            fn on_set(&mut self, property: StringName, value: Variant) -> bool {
                let node = self.base().clone();
                params::name_in(&property).map(|name| self.player.set_param(name, value, &node)).is_some()
            }

            fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
                params::default_of(&params::name_in(&property)?, &params::declared_by(&self.effect, false))
            }
        }
    };
}

pub(super) use effect_node;
