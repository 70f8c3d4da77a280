//! An effect in a 2D scene.

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mizzle::InstanceMut;

use super::params;
use super::player::{self, Player, effect_node};
use crate::settings::is_editor;
use crate::{log, pack, values};

/// Plays a mizzle effect, such as a spell or a fire, at its place in a 2D scene that is seen from above.
///
/// Pick an [member effect], and its params appear as properties that can be animated. To play one from a script, call
/// [method cast]. Your own effects are Lua files in `res://effects`, and change as you save them.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct MizzleEffect2D {
    /// The name of a bundled effect, such as `campfire`, or of a file in `res://effects` without its `.lua`.
    #[export]
    #[var(set = set_effect)]
    effect: GString,
    /// Whether it starts when the node enters the tree. In the editor, it then plays again and again.
    #[export]
    #[var(set = set_autoplay)]
    #[init(val = true)]
    autoplay: bool,
    /// Whether the node frees itself when the effect has finished.
    #[export]
    free_when_finished: bool,
    /// How strong it is. It multiplies the rates at which particles spawn.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set = set_intensity)]
    #[init(val = 1.0)]
    intensity: f32,
    /// How fast its time runs. At 0 it is paused.
    #[export(range = (0.0, 16.0, 0.01))]
    #[var(set = set_speed_scale)]
    #[init(val = 1.0)]
    speed_scale: f32,
    /// With the same seed, it plays the same way each time, and as `mizzle --seed` shows it. At 0, each play is different.
    #[export]
    seed: i64,
    /// The node that it aims at, and follows. It replaces [member target_position].
    #[export]
    #[var(set = set_target)]
    target: NodePath,
    /// Where it aims, in pixels relative to the node.
    #[export]
    #[var(set = set_target_position)]
    #[init(val = Vector2::new(192.0, 0.0))]
    target_position: Vector2,
    /// A global position.
    cast_target: Option<Vector2>,
    player: Player,
    base: Base<Node2D>,
}

effect_node!(MizzleEffect2D, INode2D, CanvasItemNotification, Vector2, true, {});

impl MizzleEffect2D {
    fn stand(node: &mut Gd<Self>, from: Vector2, to: Vector2) {
        node.set_position(from);
        node.set_rotation((to - from).angle());
    }

    /// It faces along the node's X axis.
    fn place(&self, instance: &mut InstanceMut) {
        let (transform, on_ground) = (self.base().get_global_transform(), |Vector2 { x, y }| [x, y, 0.0]);
        let followed = (!self.target.is_empty()).then(|| self.base().try_get_node_as::<Node2D>(&self.target)).flatten();
        let followed = followed.filter(|node| node.is_inside_tree()).map(|node| node.get_global_position());
        let target = followed.or(self.cast_target).unwrap_or(transform * self.target_position);
        instance.set_origin(on_ground(transform.origin)).set_forward(on_ground(transform.a));
        instance.set_scale(transform.determinant().abs().sqrt()).set_target(on_ground(target));
    }
}
