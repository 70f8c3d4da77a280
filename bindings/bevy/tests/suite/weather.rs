use bevy::pbr::DistanceFog;
use bevy::prelude::*;
use bevy_mizzle::prelude::*;

use crate::game::*;

#[test]
fn a_new_weather_is_under_way_and_a_change_fades() {
    let mut game = Game::blind(&[]);
    let weather = game.spawn(MizzleWeather::new("storm"));
    game.run(2);
    assert!(game.signal("wetness") > 0.3);
    game.edit::<MizzleWeather>(weather).name = "snow".into();
    game.run(30);
    let weight = game.mizzle().weather_weights()["snow"];
    assert!((0.3..0.7).contains(&weight), "{weight}");
    game.entity(weather).despawn();
    game.run(2);
    assert_eq!(game.mizzle().stats().count(), 0);
}

#[test]
fn the_newest_weather_is_in_charge() {
    let mut game = Game::blind(&[]);
    game.spawn(MizzleWeather::new("snow"));
    game.run(1);
    let newer = game.spawn(MizzleWeather { sky: false, ..MizzleWeather::new("fog") });
    game.run(2);
    assert_eq!((game.instances("sky"), game.mizzle().weather()), (0, Some("fog")));
    game.entity(newer).despawn();
    game.run(2);
    assert_eq!((game.instances("sky"), game.mizzle().weather()), (1, Some("snow")));
}

#[test]
fn the_hour_is_held_or_runs() {
    let mut game = Game::blind(&[]);
    let weather = game.spawn(MizzleWeather::new("clear").at_hour(6.0));
    game.run(10);
    assert_eq!(game.mizzle().hour(), 6.0);
    game.edit::<MizzleWeather>(weather).day_length = Some(24.0);
    game.run(20);
    assert!((game.edit::<MizzleWeather>(weather).hour - 7.0).abs() < 1e-6);
    game.mizzle().synchronize(1, 24.0 * 3.5, None);
    game.run(20);
    assert!((game.edit::<MizzleWeather>(weather).hour - 13.0).abs() < 1e-6);
}

#[test]
fn the_sky_drives_the_games_light_and_gives_it_back() {
    let mut game = Game::new(&[]);
    let camera = game.camera();
    let parent = game.spawn((Transform::from_rotation(Quat::from_rotation_y(1.0)), Visibility::default()));
    let sun = game.spawn((DirectionalLight { illuminance: 5.0, ..default() }, ChildOf(parent)));
    let weather = game.spawn(MizzleWeather::new("clear").at_hour(9.0));
    game.run(3);
    let towards = Vec3::from(game.mizzle().environment().unwrap().sun);
    assert!(game.edit::<GlobalTransform>(sun).back().distance(towards) < 1e-3);
    assert!(game.entity(camera).contains::<DistanceFog>());
    let ambient = |game: &Game| game.world().resource::<GlobalAmbientLight>().color.luminance();
    let by_day = ambient(&game);
    game.edit::<MizzleWeather>(weather).hour = 0.0;
    game.run(3);
    assert!(ambient(&game) < by_day / 3.0);

    game.edit::<MizzleWeather>(weather).sky = false;
    game.run(2);
    assert_eq!(game.all::<DirectionalLight>().iter().map(|light| light.illuminance).collect::<Vec<_>>(), [5.0]);
    assert_eq!((game.edit::<Transform>(sun).rotation, ambient(&game)), (Quat::IDENTITY, 1.0));
    assert!(!game.entity(camera).contains::<DistanceFog>());
}

#[test]
fn a_zone_is_felt_inside_it_and_moves_and_goes() {
    let mut game = Game::blind(&[]);
    game.camera();
    game.spawn(MizzleWeather::new("clear"));
    let zone = game.spawn(MizzleZone::circle("storm", 50.0));
    game.run_until(|game| game.signal("rain") > 0.5);
    game.edit::<Transform>(zone).translation.x = 500.0;
    game.run_until(|game| game.signal("rain") == 0.0);
    game.edit::<MizzleZone>(zone).radius = 1000.0;
    game.run_until(|game| game.signal("rain") > 0.5);
    game.entity(zone).despawn();
    game.run_until(|game| game.signal("rain") == 0.0);
}
