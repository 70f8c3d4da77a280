//! Plays the engine's list of sounds through Bevy's audio, as an entity for each.

mod voice;

use std::collections::HashMap;
use std::time::Duration;

use bevy::audio::{AddAudioSource, AudioPlugin};
use bevy::prelude::*;

use crate::MizzleSystems;
use crate::cameras::Cameras;
use crate::engine::Mizzle;
pub use voice::MizzleSound;

/// One that has left the list is kept while it fades.
const LINGER: Duration = Duration::from_millis(200);

#[derive(Component)]
struct Voice {
    /// The ids of the sound and of its clip, until it leaves the list.
    key: Option<(u64, u64)>,
    source: MizzleSound,
    last_listed: Duration,
}

pub(crate) fn start(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        app.world_mut().resource_mut::<Mizzle>().set_sound(true);
        app.add_audio_source::<MizzleSound>()
            .add_systems(PostUpdate, (listen.in_set(MizzleSystems::Steer), follow.in_set(MizzleSystems::Present)));
    }
}

/// At the game's `SpatialListener`, or else at the camera.
fn listen(
    mut mizzle: ResMut<Mizzle>,
    cameras: Res<Cameras>,
    listeners: Query<Entity, With<SpatialListener>>,
    transforms: Query<&GlobalTransform>,
) {
    if let Some(ears) = listeners.iter().next().or(cameras.main()).and_then(|entity| transforms.get(entity).ok()) {
        let space = mizzle.space;
        mizzle.set_listener(space.to_engine(ears.translation()), space.to_engine(*ears.right()));
    }
}

fn follow(
    mut commands: Commands,
    mizzle: Res<Mizzle>,
    (time, real): (Res<Time<Virtual>>, Res<Time<Real>>),
    mut sources: ResMut<Assets<MizzleSound>>,
    mut voices: Query<(Entity, &mut Voice)>,
) {
    let mut listed: HashMap<_, _> = mizzle.sounds().iter().map(|sound| ((sound.id, sound.clip.id()), sound)).collect();
    for (entity, mut voice) in &mut voices {
        if let Some(sound) = voice.key.and_then(|key| listed.remove(&key)) {
            voice.source.steer(sound, time.effective_speed());
            voice.last_listed = real.elapsed();
        } else if voice.key.take().is_some() {
            voice.source.fade_out();
        } else if real.elapsed() > voice.last_listed + LINGER {
            commands.entity(entity).try_despawn();
        }
    }
    for (key, sound) in listed {
        let source = MizzleSound::new(sound, time.effective_speed());
        let player = AudioPlayer(sources.add(source.clone()));
        commands.spawn((player, Voice { key: Some(key), source, last_listed: real.elapsed() }));
    }
}
