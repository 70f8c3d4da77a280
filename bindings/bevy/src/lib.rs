#![doc = include_str!("../../../docs/bevy.md")]
#![expect(clippy::type_complexity, reason = "a query spells out what its system reads")]

mod cameras;
mod daylight;
mod effect;
mod engine;
mod lights;
mod pack;
mod params;
mod render;
mod scenery;
#[cfg(feature = "audio")]
mod sounds;
mod space;
mod weather;
mod zone;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::light::SimulationLightSystems;
use bevy::prelude::*;
use bevy::render::RenderApp;

pub use effect::{MizzleEffect, MizzleInstance, Target};
pub use engine::{Mizzle, MizzleEvent, MizzleFinished, MizzleSettings};
pub use mizzle;
pub use params::IntoParam;
pub use scenery::{MizzleIgnore, MizzleWater, triangles_of};
#[cfg(feature = "audio")]
pub use sounds::MizzleSound;
pub use weather::MizzleWeather;
pub use zone::MizzleZone;

/// What most games need.
pub mod prelude {
    pub use crate::{
        Mizzle, MizzleEffect, MizzleEvent, MizzleFinished, MizzleIgnore, MizzleInstance, MizzlePlugin, MizzleSettings,
        MizzleWater, MizzleWeather, MizzleZone,
    };
}

/// Plays [`MizzleWeather`], [`MizzleEffect`] and [`MizzleZone`]. Add it after `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct MizzlePlugin;

/// The plug-in's steps in `PostUpdate`, in order. They run once transforms and visibility are known.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MizzleSystems {
    /// Finds the cameras and the scenery, and notices saved files.
    Observe,
    /// Tells the engine what the components ask for.
    Steer,
    /// Moves time on, and writes the messages.
    Update,
    /// Makes each camera's frame, and the lights and the sounds.
    Present,
}

impl Plugin for MizzlePlugin {
    fn build(&self, app: &mut App) {
        use MizzleSystems::{Observe, Present, Steer, Update};
        let steps = (Observe, Steer, Update, Present)
            .chain()
            .after(TransformSystems::Propagate)
            .after(CameraUpdateSystems)
            .after(VisibilitySystems::VisibilityPropagate)
            .after(AssetEventSystems)
            .before(VisibilitySystems::CheckVisibility)
            .before(SimulationLightSystems::UpdateBounds)
            .before(SimulationLightSystems::UpdateDirectionalLightCascades);
        app.configure_sets(PostUpdate, steps).add_plugins((
            engine::plugin,
            pack::plugin,
            cameras::plugin,
            scenery::plugin,
            effect::plugin,
            weather::plugin,
            zone::plugin,
        ));
        // A server has none.
        if app.get_sub_app(RenderApp).is_some() {
            app.add_systems(PostUpdate, cameras::shoot.in_set(Present));
            app.add_plugins((daylight::plugin, lights::plugin, render::plugin));
        }
    }

    fn finish(&self, app: &mut App) {
        // By now the game has inserted its settings, and added whatever else it wants.
        engine::start(app.world_mut());
        #[cfg(feature = "audio")]
        sounds::start(app);
    }
}
