//! Nodes whose effect or weather could not be played. They try again after a reload, which may have brought its file.

use godot::classes::scene_tree::GroupCallFlags;
use godot::prelude::*;

use crate::log;

/// A group forgets a node that is freed, and is not saved with the scene.
const GROUP: &str = "_mizzle_refused";

pub fn report(node: &Gd<Node>, error: mizzle::Error) {
    log::node_error(node, error);
    node.clone().add_to_group(GROUP);
}

pub fn forget(node: &Gd<Node>) {
    if node.is_in_group(GROUP) {
        node.clone().remove_from_group(GROUP);
    }
}

/// The calls are deferred, since the world is borrowed.
pub fn retry(tree: &mut SceneTree) {
    tree.call_group_flags(GroupCallFlags::DEFERRED, GROUP, "_retry", &[]);
}
