//! What a game does with one instance: hangs it on a bone, slows it, joins it late and reads it.

use glam::{Mat4, Quat, Vec3};
use mizzle::{Engine, Handle, HeightField, Space, Value};

use crate::support::*;

#[test]
fn a_transform_places_turns_rolls_and_scales_in_the_hosts_space() {
    let body =
        "function e.draw(fx) quad { pos = fx.origin } quad { pos = fx.forward } quad { pos = fx.up * fx.scale } end";
    let mut engine = engine(&[("test", &effect("", body))]).with_space(Space::RAGNAROK);
    let handle = engine.play("test").unwrap();
    let mut posed = |matrix: Mat4| {
        engine.instance(handle).set_transform(matrix.to_cols_array_2d());
        engine.update(0);
        positions(&mut engine)
    };
    assert_eq!(posed(Mat4::IDENTITY), [Vec3::ZERO, Vec3::NEG_Z, Vec3::Y]);
    // About the host's z, which is north: its up, −y, turns to the east.
    let roll = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let rolled = posed(Mat4::from_scale_rotation_translation(Vec3::splat(3.0), roll, Vec3::new(5.0, -10.0, 15.0)));
    rolled.iter().zip([[1.0, 2.0, -3.0], [0.0, 0.0, -1.0], [3.0, 0.0, 0.0]]).for_each(|(a, b)| assert_at(*a, b));
    assert_eq!(posed(Mat4::NAN), rolled);
    assert_eq!(engine.take_refusal(), Some("the transform is not finite"));
}

fn cast(name: &str) -> (Engine, Handle) {
    let mut engine = engine(&[]);
    let handle = engine.play(name).unwrap();
    engine.instance(handle).set_target([5.0, 0.0, 0.0]);
    (engine, handle)
}

#[test]
fn a_slowed_effect_and_its_children_show_what_they_would_have_sooner_and_a_paused_one_stands_still() {
    let [(mut usual, _), (mut slow, handle)] = ["fireball"; 2].map(cast);
    slow.instance(handle).set_speed(0.25);
    assert_eq!(run(&mut usual, 1.204, 60.0), run(&mut slow, 4.816, 60.0));
    assert!(seen(&mut usual).iter().any(|seen| seen.effect == "explosion"));
    assert_same_frame(&seen(&mut slow), &seen(&mut usual), 2e-3);

    let before = seen(&mut slow);
    slow.instance(handle).set_speed(0.0);
    run(&mut slow, 1.0, 10.0);
    slow.skip(100);
    assert_eq!(seen(&mut slow), before);
    assert_near(slow.age_of(handle).unwrap(), 1.204, 1e-6);
}

#[test]
fn an_events_age_is_in_the_hosts_seconds() {
    let (mut engine, handle) = play("", "function e.init(fx) fx:event('late', nil, 0.1) end");
    engine.instance(handle).set_speed(2.0);
    engine.update(0.2);
    assert_near(engine.events()[0].age, 0.15, 1e-9);
}

#[test]
fn an_age_and_a_seed_carry_an_effect_into_another_engine_in_silence_while_the_rest_plays_on() {
    let (mut old, handle) = cast("fireball");
    run(&mut old, 1.204, 60.0);
    let (mut new, heal) = cast("heal");
    let copy = new.play("fireball").unwrap();
    let (seed, age) = (old.seed_of(handle).unwrap(), old.age_of(handle).unwrap());
    new.instance(copy).set_target([5.0, 0.0, 0.0]).set_seed(seed).skip(age);
    assert_eq!(run(&mut new, 0.0, 1.0), [""; 0]);
    assert_eq!(new.age_of(heal), Some(0.0));
    new.instance(heal).kill();
    assert_same_frame(&seen(&mut new), &seen(&mut old), 2e-3);
    assert_eq!((new.age_of(heal), new.seed_of(heal)), (None, None));
}

#[test]
fn each_instance_has_its_own_signals_and_params_and_its_childrens_signals() {
    let lamp = effect(
        "params = { glow = 1, tint = '#ff0000' }",
        "function e.update(fx) fx:signal('light', fx.params.glow) end",
    );
    let post = effect("", "function e.init(fx) fx:play('lamp', { params = { glow = 3 } }) end");
    let mut engine = engine(&[("lamp", &lamp), ("post", &post)]);
    let [dim, bright, post] = ["lamp", "lamp", "post"].map(|name| engine.play(name).unwrap());
    engine.instance(bright).set_param("glow", 5).unwrap();
    engine.update(0.1);
    assert_eq!(
        [dim, bright, post, Handle::WEATHER].map(|handle| engine.signal_of(handle, "light")),
        [1.0, 5.0, 3.0, 0.0]
    );
    assert_eq!(engine.param_of(bright, "glow"), Some(5.into()));
    assert_eq!(engine.param_of(dim, "tint"), Some(Value::Vector([1.0, 0.0, 0.0])));
    assert_eq!(engine.param_of(dim, "nothing"), None);
    engine.set_weather("storm", 0).unwrap();
    assert_eq!(engine.param_of(Handle::WEATHER, "speed"), Some(15.into()));
}

#[test]
fn a_skill_plays_by_its_id_without_ending_the_storm() {
    let mut engine = engine(&[("effects/pack.toml", "[ids]\n28 = 'heal'\n29 = 'storm'")]);
    engine.set_weather("storm", 0).unwrap();
    let heal = engine.play_by_id(28).unwrap();
    assert!(engine.is_playing(heal) && engine.weather() == Some("storm"));
    assert_eq!([28, 299, 5].map(|id| engine.name_of(id)), [Some("heal"), Some(""), None]);
    for (id, cause) in [(29, "it is a weather"), (299, "draws nothing"), (5, "no id 5")] {
        assert!(engine.play_by_id(id).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn every_rain_is_heard_and_is_muffled_under_a_roof() {
    for name in ["rain", "rain_2d", "hail", "ef_rain", "tile_rain"] {
        let mut engine = weather(name);
        let roofs = HeightField::new([2, 1], vec![3.0, -9.0], Vec3::ZERO, Vec3::X * 20.0, Vec3::Z * 20.0);
        engine.set_cover(roofs.ok()).unwrap();
        for (x, height, shelter) in [(0.0, 3.0, 1.0), (20.0, 0.0, 0.0)] {
            engine.instance(Handle::WEATHER).teleport([x, 0.0, 0.0]);
            engine.update(0.2);
            assert_eq!(engine.cover_at([x, 50.0, 0.0]), [x, height, 0.0]);
            assert!(engine.signal("rain") > 0.5 && engine.signal("shelter") == shelter, "{name}");
        }
    }
    assert!(run(&mut weather("tile_thunder"), 30.0, 16.0).contains(&"thunder".into()));
}

#[test]
fn an_ignored_call_leaves_its_cause() {
    let (mut engine, handle) = cast("heal");
    type Call = fn(&mut Engine, Handle);
    let calls: [(&str, Call); 6] = [
        ("origin", |engine, handle| _ = engine.instance(handle).set_origin([f32::NAN; 3])),
        ("speed", |engine, handle| _ = engine.instance(handle).set_speed(f32::INFINITY)),
        ("group", |engine, handle| _ = engine.instance(handle).set_group(32)),
        ("skip", |engine, handle| _ = engine.instance(handle).skip(f64::NAN)),
        ("wind", |engine, _| engine.set_wind([f32::NAN; 3])),
        ("stale", |engine, handle| [(); 2].iter().for_each(|()| engine.instance(handle).kill())),
    ];
    for (cause, call) in calls {
        assert_eq!(engine.take_refusal(), None);
        call(&mut engine, handle);
        assert!(engine.take_refusal().unwrap().contains(cause));
    }
    assert_eq!(engine.take_diagnostics(), []);
}
