//! An effect in a 3D scene.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mizzle::InstanceMut;

use super::params;
use super::player::{self, Player, effect_node};
use crate::settings::is_editor;
use crate::{log, meshes, pack, values};

/// Plays a mizzle effect, such as a spell or a fire, at its place in a 3D scene.
///
/// Pick an [member effect], and its params appear as properties that can be animated. To play one from a script, call
/// [method cast]. Your own effects are Lua files in `res://effects`, and change as you save them.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MizzleEffect3D {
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
    /// Where it aims, relative to the node. By default that is 6 m ahead.
    #[export]
    #[var(set = set_target_position)]
    #[init(val = Vector3::new(0.0, 0.0, -6.0))]
    target_position: Vector3,
    /// A global position.
    cast_target: Option<Vector3>,
    player: Player,
    base: Base<Node3D>,
}

effect_node!(MizzleEffect3D, INode3D, Node3DNotification, Vector3, false, {
    /// Sets the script's `fx.shape` to the triangles of a [MeshInstance3D] or a CSG shape, as it stands now. Particles
    /// can start on them, as those of `burn_away` do.
    #[func]
    fn set_shape(&mut self, node: Gd<Node3D>) {
        let transform = values::columns(node.get_global_transform());
        match meshes::triangles_of(&node) {
            Some(Ok(triangles)) => self.player.steer(|instance| _ = instance.set_shape(&triangles, transform)),
            Some(Err(error)) => log::node_error(&node, error),
            None => log::node_error(&node, "it has no triangles to be an effect's shape"),
        }
    }
});

impl MizzleEffect3D {
    fn stand(node: &mut Gd<Self>, from: Vector3, to: Vector3) {
        let way = to - from;
        node.set_position(from);
        node.set_rotation(Vector3::UP * if way.x == 0.0 && way.z == 0.0 { 0.0 } else { (-way.x).atan2(-way.z) });
    }

    fn place(&self, instance: &mut InstanceMut) {
        let transform = self.base().get_global_transform();
        let followed = (!self.target.is_empty()).then(|| self.base().try_get_node_as::<Node3D>(&self.target)).flatten();
        let followed = followed.filter(|node| node.is_inside_tree()).map(|node| node.get_global_position());
        let target = followed.or(self.cast_target).unwrap_or(transform * self.target_position);
        instance.set_transform(values::columns(transform)).set_target(target.to_array());
    }
}
