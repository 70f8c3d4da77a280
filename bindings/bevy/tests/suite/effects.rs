use bevy::prelude::*;
use bevy_mizzle::mizzle::Value;
use bevy_mizzle::prelude::*;

use crate::game::*;

/// It tells what it is given, as signals.
const PROBE: &str = r##"
local probe = effect { params = { level = 1 } }
probe:emitter("trail", { rate = 20, life = 1 }, function(p) quad { pos = p.origin } end)
function probe.update(fx)
  fx:signal("x", fx.origin.x)
  fx:signal("south", fx.origin.z)
  fx:signal("facing_x", fx.forward.x)
  fx:signal("scale", fx.scale)
  fx:signal("target_x", fx.target.x)
  fx:signal("level", fx.params.level)
  fx:signal("intensity", fx.intensity)
end
return probe
"##;

const BANG: &str = r##"
local bang = effect { duration = 0.3 }
function bang.init(fx)
  fx:event("bang", { pos = fx.origin, loudness = 3 })
end
return bang
"##;

fn age(game: &mut Game, effect: Entity) -> f64 {
    let handle = game.edit::<MizzleInstance>(effect).handle().unwrap();
    game.mizzle().age_of(handle).unwrap()
}

#[test]
fn an_effect_follows_its_parent_its_target_and_its_fields() {
    let mut game = Game::blind(&[("probe", PROBE)]);
    let turned = Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2);
    let parent = game.spawn((
        Transform::from_xyz(2.0, 0.0, 0.0).with_rotation(turned).with_scale(Vec3::splat(3.0)),
        Visibility::default(),
    ));
    let target = game.spawn(Transform::from_xyz(7.0, 0.0, 0.0));
    let effect = game.spawn((MizzleEffect::cast("probe", target).with_param("level", 5), ChildOf(parent)));
    game.run(3);
    let read = |game: &mut Game, names: &[&str]| -> Vec<f64> {
        names.iter().map(|name| (game.signal(name) * 1e3).round() / 1e3).collect()
    };
    assert_eq!(read(&mut game, &["x", "facing_x", "scale", "target_x", "level"]), [2.0, 1.0, 3.0, 7.0, 5.0]);

    game.edit::<Transform>(parent).translation.x = 4.0;
    game.edit::<Transform>(target).translation.x = 9.0;
    game.edit::<MizzleEffect>(effect).intensity = 2.0;
    game.edit::<MizzleEffect>(effect).params.clear();
    game.run(2);
    assert_eq!(read(&mut game, &["x", "target_x", "intensity", "level"]), [4.0, 9.0, 2.0, 1.0]);

    game.entity(target).despawn();
    game.run(2);
    assert_eq!(game.signal("target_x"), 9.0);
}

#[test]
fn a_cast_sends_its_event_finishes_and_despawns() {
    let mut game = Game::blind(&[("bang", BANG)]);
    let place = Vec3::new(1.0, 2.0, 3.0);
    let spell = game.spawn((MizzleEffect::cast("bang", Vec3::ZERO), Transform::from_translation(place)));
    let kept = game.spawn(MizzleEffect::new("bang"));
    let (mut events, mut finished) = (Vec::new(), Vec::new());
    for _ in 0..20 {
        game.update();
        events.extend(game.take_messages::<MizzleEvent>());
        finished.extend(game.take_messages::<MizzleFinished>().into_iter().map(|own| own.entity));
    }
    let event = events.iter().find(|event| event.entity == Some(spell)).unwrap();
    assert_eq!((events.len(), &*event.name, event.position), (2, "bang", Some(place)));
    assert!(matches!(&event.data, Value::Table(data) if data["loudness"] == Value::Number(3.0)));
    assert!(finished.len() == 2 && finished.contains(&spell) && finished.contains(&kept));
    assert!(game.world().get_entity(spell).is_err());

    game.edit::<MizzleEffect>(kept).intensity = 2.0;
    game.run(2);
    assert_eq!(game.instances("bang"), 0, "a change of a field plays it again");
    game.entity(kept).insert(MizzleEffect::new("bang"));
    game.run(2);
    assert_eq!(game.instances("bang"), 1);
}

#[test]
fn it_ends_gently_when_turned_off_and_at_once_when_removed() {
    let mut game = Game::blind(&[("probe", PROBE)]);
    let effect = game.spawn(MizzleEffect::new("probe"));
    game.run(10);
    game.edit::<MizzleEffect>(effect).is_active = false;
    game.run(2);
    assert_eq!(game.instances("probe"), 1);
    game.run(30);
    assert_eq!(game.instances("probe"), 0);

    for (is_active, instances) in [(true, 1), (false, 1), (true, 2)] {
        game.edit::<MizzleEffect>(effect).is_active = is_active;
        game.run(4);
        assert_eq!(game.instances("probe"), instances);
    }
    let copy = game.entity(effect).clone_and_spawn();
    game.run(1);
    assert_eq!(game.instances("probe"), 3);
    game.entity(effect).remove::<MizzleEffect>();
    game.entity(copy).despawn();
    game.run(1);
    assert_eq!(game.instances("probe"), 0);
}

#[test]
fn it_follows_pause_and_the_speed_of_time() {
    let mut game = Game::blind(&[("probe", PROBE)]);
    let effect = game.spawn(MizzleEffect { speed: 2.0, ..MizzleEffect::new("probe") });
    game.run(2);
    let start = age(&mut game, effect);
    game.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.25);
    game.run(20);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.run(20);
    assert!((age(&mut game, effect) - start - 0.5).abs() < 1e-6);
}

#[test]
fn in_2d_positions_are_in_pixels() {
    let mut game = Game::blind(&[("probe", PROBE), ("bang", BANG)]);
    let place = Transform::from_xyz(64.0, -96.0, 7.0);
    game.spawn((MizzleEffect::cast("probe", Vec2::new(320.0, 0.0)), place));
    game.run(2);
    game.camera_2d();
    game.spawn((MizzleEffect::new("bang"), place));
    game.run(1);
    assert_eq!(game.take_messages::<MizzleEvent>()[0].position, Some(Vec3::new(64.0, -96.0, 0.0)));
    game.run(2);
    assert_eq!(["x", "south", "facing_x", "target_x"].map(|name| game.signal(name)), [2.0, 3.0, 1.0, 10.0]);
}

#[test]
fn a_mistake_is_logged_once_and_harms_nothing() {
    let mut game = Game::blind(&[("probe", PROBE)]);
    let spell = game.spawn(MizzleEffect::cast("firebal", Vec3::ZERO));
    let wrong = game.spawn(MizzleEffect::new("probe").with_param("levle", f32::NAN));
    game.spawn((
        MizzleEffect { speed: f32::NAN, intensity: -1.0, ..MizzleEffect::cast("probe", Vec3::NAN) },
        Transform::from_scale(Vec3::ZERO),
    ));
    game.spawn(MizzleWeather {
        hour: f64::NAN,
        day_length: Some(f64::INFINITY),
        fade: -1.0,
        ..MizzleWeather::new("strom")
    });
    game.spawn(MizzleZone::circle("fog", f32::NAN));
    for frame in 0..5 {
        game.edit::<MizzleEffect>(wrong).intensity = frame as f32;
        game.update();
    }
    let log = game.take_log();
    assert!(["fireball", "level", "storm"].iter().all(|guess| log.contains(guess)), "{log}");
    assert_eq!(log.matches("ERROR mizzle").count(), 4, "{log}");
    assert!(game.world().get_entity(spell).is_err());
    assert_eq!(game.instances("probe"), 2);
}
