use bevy::audio::{AudioPlugin, Decodable};
use bevy::prelude::*;
use bevy_mizzle::MizzleSound;
use bevy_mizzle::prelude::*;

use crate::game::*;

/// The root mean square of the left and the right, over a second, once any change has settled.
fn loudness(samples: &mut impl Iterator<Item = f32>) -> Vec2 {
    let samples: Vec<f32> = samples.skip(24_000).take(96_000).collect();
    let squares: Vec2 = samples.chunks(2).map(|pair| Vec2::from_slice(pair).powf(2.0)).sum();
    (squares / 48_000.0).map(f32::sqrt)
}

#[test]
fn a_fire_is_heard_on_its_side_until_it_is_paused_or_gone() {
    let mut game = Game::with(&[], false, |game| _ = game.add_plugins(AudioPlugin::default()));
    game.camera();
    let fire = game.spawn((MizzleEffect::new("campfire"), Transform::from_xyz(2.0, 0.0, 5.0)));
    game.run(20);
    let players = game.all::<AudioPlayer<MizzleSound>>();
    assert_eq!(players.len(), 1);
    let mut samples = game.world().resource::<Assets<MizzleSound>>().get(&players[0].0).unwrap().decoder();
    let heard = loudness(&mut samples);
    assert!(heard.y > 0.002 && heard.y > 1.5 * heard.x, "{heard}");

    game.spawn((SpatialListener::default(), Transform::from_xyz(4.0, 0.0, 5.0)));
    game.run(2);
    let heard = loudness(&mut samples);
    assert!(heard.x > 0.002 && heard.x > 1.5 * heard.y, "{heard}");

    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.run(2);
    assert!(loudness(&mut samples).max_element() < 1e-6);
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.run(2);
    assert!(loudness(&mut samples).max_element() > 0.002);

    game.entity(fire).despawn();
    game.run(2);
    assert!(loudness(&mut samples).max_element() < 1e-6);
    game.run(10);
    assert!(game.all::<AudioPlayer<MizzleSound>>().is_empty());
}
