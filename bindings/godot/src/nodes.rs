//! The nodes that a game uses.

mod effect_2d;
mod effect_3d;
mod params;
mod player;
mod weather;
mod zone;

use godot::prelude::*;

use crate::settings::is_editor;
use crate::world::Notice;
use weather::MizzleWeather;

/// The node may have been freed by the handler of an earlier notice.
pub fn tell(owner: InstanceId, notice: Notice) {
    let Ok(mut node) = Gd::<Node>::try_from_instance_id(owner) else { return };
    match notice {
        Notice::WillUpdate => node.try_cast::<MizzleWeather>().iter_mut().for_each(|own| own.bind_mut().steer()),
        Notice::HasUpdated => node.try_cast::<MizzleWeather>().iter_mut().for_each(|own| own.bind_mut().light_scene()),
        Notice::Event(name, data) => _ = node.emit_signal("event", &[name.to_variant(), data]),
        Notice::Reloaded if is_editor() => _ = node.call("_follow_reload", &[]),
        Notice::Reloaded => {}
        // One that plays once is shown again and again in the editor.
        Notice::Finished if is_editor() && node.get("autoplay").booleanize() => _ = node.call("play", &[]),
        Notice::Finished if is_editor() => {}
        Notice::Finished => {
            if node.get("free_when_finished").booleanize() {
                node.queue_free();
            }
            node.emit_signal("finished", &[]);
        }
    }
}
