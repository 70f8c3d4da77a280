use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_mizzle::prelude::*;

use crate::game::*;

fn slab() -> Cuboid {
    Cuboid::new(4.0, 0.2, 4.0)
}

fn top(game: &mut Game) -> f32 {
    game.run_until(|game| game.mizzle().is_scenery_ready());
    (game.mizzle().surface_below([0.0, 50.0, 0.0])[1] * 100.0).round() / 100.0
}

fn top_after(game: &mut Game, frames: u32) -> f32 {
    game.run(frames);
    top(game)
}

#[test]
fn a_mesh_is_scenery_while_it_is_shown_still_and_not_ignored() {
    let mut game = Game::blind(&[]);
    let group = game.spawn((Transform::default(), Visibility::default()));
    let roof = game.mesh(slab(), Color::WHITE, 3.0 * Vec3::Y);
    game.entity(roof).insert(ChildOf(group));
    assert_eq!(top_after(&mut game, 3), 0.0, "a game that plays nothing has its level taken in");
    game.spawn(MizzleWeather::new("clear"));
    assert_eq!(top_after(&mut game, 2), 3.1);

    for _ in 0..30 {
        game.edit::<Transform>(group).translation.y += 0.1;
        assert_eq!(top_after(&mut game, 1), 0.0);
    }
    assert_eq!(top_after(&mut game, 25), 6.1);

    game.entity(group).insert(MizzleIgnore);
    assert_eq!(top_after(&mut game, 2), 0.0);
    game.entity(group).remove::<MizzleIgnore>();
    assert_eq!(top_after(&mut game, 2), 6.1);
    game.entity(group).insert(Visibility::Hidden);
    assert_eq!(top_after(&mut game, 2), 0.0);
    game.entity(group).insert(Visibility::Inherited);
    assert_eq!(top_after(&mut game, 2), 6.1);
    game.entity(group).despawn();
    assert_eq!(top_after(&mut game, 2), 0.0);
}

#[test]
fn a_mesh_counts_once_it_has_loaded_and_when_it_is_edited() {
    let mut game = Game::blind(&[]);
    game.spawn(MizzleWeather::new("clear"));
    let handle = game.world().resource::<Assets<Mesh>>().reserve_handle();
    game.spawn(Mesh3d(handle.clone()));
    assert_eq!(top_after(&mut game, 3), 0.0);
    for (height, frames) in [(2.0, 3), (4.0, 25)] {
        game.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, Cuboid::from_length(height).into()).unwrap();
        assert_eq!(top_after(&mut game, frames), height / 2.0);
    }
}

#[test]
fn the_player_and_what_a_camera_carries_are_no_scenery() {
    let mut game = Game::blind(&[]);
    let camera = game.camera();
    let [player, car, hat] =
        [1.0, 2.0, 3.0].map(|height| game.mesh(Cuboid::new(30.0, 0.2, 30.0), Color::WHITE, height * Vec3::Y));
    game.entity(camera).insert(ChildOf(car)).add_child(hat);
    let weather = game.spawn(MizzleWeather { follow: Some(player), ..MizzleWeather::new("clear") });
    assert_eq!(top_after(&mut game, 2), 0.0);
    game.edit::<MizzleWeather>(weather).follow = None;
    assert_eq!(top_after(&mut game, 2), 1.1);
}

#[test]
fn water_is_told_to_scripts() {
    let script =
        "local own = effect {}\nfunction own.update(fx) fx:signal('level', water_level(fx.origin)) end\nreturn own";
    let mut game = Game::blind(&[("own", script)]);
    game.spawn(MizzleEffect::new("own"));
    let pond = game.mesh(Plane3d::new(Vec3::Y, Vec2::splat(5.0)), Color::WHITE, 2.0 * Vec3::Y);
    game.entity(pond).insert(MizzleWater);
    game.run_until(|game| game.signal("level") == 2.0);
}

#[test]
fn lines_are_skipped_a_strip_counts_and_a_broken_mesh_is_reported() {
    let mut game = Game::blind(&[]);
    game.spawn(MizzleWeather::new("clear"));
    let corners = vec![[-2.0, 1.0, -2.0], [-2.0, 1.0, 1.0], [1.0, 1.0, -2.0], [1.0, 1.0, 1.0]];
    let of = |topology| {
        Mesh::new(topology, RenderAssetUsages::all()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.clone())
    };
    game.mesh(of(PrimitiveTopology::LineList), Color::WHITE, Vec3::Y);
    game.mesh(of(PrimitiveTopology::TriangleStrip), Color::WHITE, Vec3::ZERO);
    let broken = of(PrimitiveTopology::TriangleList).with_inserted_indices(bevy::mesh::Indices::U32(vec![0, 1, 9]));
    let broken = game.mesh(broken, Color::WHITE, Vec3::Y);
    assert_eq!(top_after(&mut game, 3), 1.0);
    let log = game.take_log();
    assert!(log.matches("ERROR mizzle").count() == 1 && log.contains(&broken.to_string()), "{log}");
}
