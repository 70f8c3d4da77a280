//! Zones with weathers of their own.

use glam::{Vec3, Vec3Swizzles};
use mizzle::{Engine, Handle, Space, Zone};

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::screen::{Screen, assert_drawn_alike};
use crate::support::*;

fn zoned(outside: &str, zone: &Zone) -> Engine {
    let mut engine = weather(outside);
    engine.add_zone(zone, 0).unwrap();
    engine.update(0.1);
    engine
}

/// Shaped like an L, so that it is not convex.
fn corner(weather: &str) -> Zone {
    let corners = [(-6, -6), (6, -6), (6, 0), (0, 0), (0, 6), (-6, 6)].map(|(x, z)| [x as f32, 0.0, z as f32]);
    Zone::polygon(weather, corners)
}

fn spots(engine: &mut Engine, effect: &str) -> Vec<Vec3> {
    seen(engine).iter().filter(|seen| seen.effect == effect && seen.alpha > 0.0).map(|seen| seen.pos).collect()
}

#[test]
fn its_weather_falls_inside_it_and_the_worlds_outside() {
    let centre = Vec3::new(4.0, 0.0, -10.0);
    for inside in ["rain", "hail", "sakura", "leaves", "ashfall"] {
        let mut engine = zoned("snow", &Zone::circle(inside, centre, 10.0));
        let far = |pos: &Vec3| pos.xz().distance(centre.xz());
        let (own, snow) = (spots(&mut engine, inside), spots(&mut engine, "snow"));
        assert!(own.len() > 50 && own.iter().all(|pos| far(pos) < 11.5), "{inside}: {}", own.len());
        assert!(snow.len() > 1000 && snow.iter().all(|pos| far(pos) > 7.0), "{inside}");
    }
}

#[test]
fn every_renderer_agrees_on_a_polygon_under_a_circle() {
    let script = effect(
        "",
        "e:emitter('grid', { burst = 900, life = 99 }, function(p)
           local pos = vec3(p.index % 30 - 14.5, 0, math.floor(p.index / 30) - 14.5) / 2
           quad { pos = pos, size = 0.4, alpha = in_zone(pos), lit = false }
         end)",
    );
    let mut engine = engine(&[("test", &script)]);
    engine.add_zone(&corner("test"), 0).unwrap();
    engine.add_zone(&Zone::circle("clear", [-3.0, 0.0, -3.0], 2.0), 0).unwrap();
    engine.update(0.1);
    let drawn = spots(&mut engine, "test");
    let has = |x: f32, z: f32| drawn.iter().any(|pos| pos.distance(Vec3::new(x, 0.0, z)) < 0.4);
    assert!(has(3.0, -3.0) && has(-3.0, 3.0) && !has(3.0, 3.0) && !has(-3.0, -3.0) && !has(-7.0, 0.0));
    assert_drawn_alike("zones", &mut engine, &camera(Vec3::new(0.0, 13.7, 1.1), Vec3::ZERO), 0.02);
}

#[test]
fn signals_wind_sound_and_weights_blend_across_its_border() {
    let mut zone = Zone::circle("storm", [0.0; 3], 100.0);
    zone.border = Some(20.0);
    let mut engine = zoned("clear", &zone);
    engine.set_sound(true);
    let mut at = |east: f32| {
        engine.instance(Handle::WEATHER).teleport([east, 0.0, 0.0]);
        engine.update(0);
        let rain = engine.sounds().iter().find(|sound| sound.clip.path() == "rain_heavy.ogg");
        let storm = engine.weather_weights().get("storm").copied().unwrap_or(0.0);
        [engine.signal("wetness"), engine.wind()[0].into(), rain.map_or(0.0, |rain| rain.volume.into()), storm]
    };
    let (inside, between, outside) = (at(0.0), at(90.0), at(101.0));
    assert!(inside.iter().all(|value| *value > 0.5) && outside == [0.0; 4], "{inside:?} {outside:?}");
    inside.iter().zip(between).for_each(|(whole, half)| assert_near(half, whole / 2.0, 1e-4));
}

#[test]
fn a_weather_that_does_not_ask_fades_as_the_player_leaves() {
    let mut engine = zoned("clear", &Zone::circle("tile_rain", [0.0; 3], 50.0));
    assert!(!seen(&mut engine).is_empty());
    engine.instance(Handle::WEATHER).teleport([60.0, 0.0, 0.0]);
    engine.update(0.1);
    assert!(seen(&mut engine).is_empty());
}

#[test]
fn snow_lies_inside_it_alone_and_does_not_follow_a_teleport() {
    let mut engine = zoned("clear", &Zone::circle("snow", [-20.0, 0.0, 0.0], 20.0));
    let atmosphere = engine.play("atmosphere").unwrap();
    engine.instance(atmosphere).set_param("sky", false).unwrap();
    engine.skip(100);
    let (mut screen, view) = (Screen::new(), camera(Vec3::new(0.0, 15.0, 1.0), Vec3::ZERO));
    screen.only = Some(String::new());
    let picture = screen.shoot(&mut engine, &view);
    let [west, east] = [20, SIZE[0] - 20].map(|x| picture.get_pixel(x, SIZE[1] / 2).0[0]);
    assert!(west > 100 && east <= 1, "{west} {east}");

    for (x, cover) in [(-20.0, 0.8), (500.0, 0.0)] {
        engine.instance(Handle::WEATHER).teleport([x, 0.0, 0.0]);
        engine.update(0.1);
        assert_near(engine.signal("snow_cover"), cover, 0.01);
    }
}

#[test]
fn the_host_reads_and_sets_what_lies_on_the_ground() {
    let mut engine = engine(&[]);
    let atmosphere = engine.play("atmosphere").unwrap();
    engine.instance(atmosphere).set_state("snow", 0.9).unwrap().set_state("puddles", 0.5).unwrap();
    engine.update(0.1);
    assert_near(engine.signal("snow_cover"), 0.9, 0.01);
    assert_near(engine.signal("puddles"), 0.5, 0.01);
    assert!(engine.instance(atmosphere).set_state("snwo", 1).unwrap_err().to_string().contains("`snow`"));
    assert!(engine.instance(atmosphere).set_state("snow", f64::NAN).is_err());
}

#[test]
fn it_moves_fades_and_keeps_its_place_through_an_origin_shift() {
    let mut engine = engine(&[]).with_space(Space::RAGNAROK);
    let id = engine.add_zone(&Zone::circle("rain", [500.0, 0.0, 0.0], 100.0), 2).unwrap();
    let rain_after = |engine: &mut Engine, seconds: f64| {
        run(engine, seconds, 10.0);
        engine.weather_weights().get("rain").copied().unwrap_or(0.0)
    };
    assert!(rain_after(&mut engine, 0.5) == 0.0 && engine.move_zone(id, [50.0, 0.0, 0.0]));
    assert_near(rain_after(&mut engine, 0.5), 0.5, 1e-5);
    engine.shift_origin([4000.0, 0.0, 900.0]);
    assert_near(rain_after(&mut engine, 1.1), 1.0, 1e-5);
    assert!(engine.remove_zone(id, 2) && !engine.remove_zone(id, 2));
    assert_near(rain_after(&mut engine, 1.0), 0.5, 1e-5);
    assert!(rain_after(&mut engine, 1.3) == 0.0 && engine.stats().next().is_none() && !engine.move_zone(id, [0.0; 3]));
}

#[test]
fn only_the_nearest_play_and_only_those_close_by_draw_particles() {
    let mut engine = engine(&[]);
    for number in 0..500 {
        engine.add_zone(&Zone::circle("rain", [400.0 + 100.0 * number as f32, 0.0, 0.0], 40.0), 0).unwrap();
    }
    engine.update(0.1);
    assert_eq!(engine.stats().map(|stats| stats.instances).sum::<usize>(), 6);
    assert!(seen(&mut engine).is_empty() && engine.stats().all(|stats| stats.draw_calls == 0));
    engine.instance(Handle::WEATHER).teleport([-9000.0, 0.0, 0.0]);
    engine.update(0.1);
    assert!(engine.stats().next().is_none());
}

#[test]
fn a_zone_of_no_use_is_refused() {
    let mut engine = engine(&[]);
    for (zone, why) in [
        (Zone::circle("rian", [0.0; 3], 9.0), "did you mean `rain`?"),
        (Zone::circle("rain", [f32::NAN; 3], 9.0), "not finite"),
        (Zone::circle("rain", [0.0; 3], -1.0), "radius"),
        (Zone::circle("rain", [0.0; 3], f32::NAN), "radius"),
        (Zone::polygon("rain", [[0.0; 3]; 65]), "from 3 to 64 corners"),
        (Zone::polygon("rain", [[1.0; 3]; 3]), "radius"),
    ] {
        let error = engine.add_zone(&zone, 0).unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn the_program_adds_zones() {
    let folder = Folder::new(&[]);
    let dump = "dump clear --time 1 --intensity 0.05 --zone rain@0,0,30 --zone snow@-90,0,30";
    let line = mizzle(folder.root(), dump).succeeds().json().remove(0);
    assert_eq!(line["weather"], serde_json::json!({ "rain": 1.0 }));
    assert!(line["primitives"].as_array().unwrap().iter().any(|drawn| drawn["effect"] == "rain"));
    mizzle(folder.root(), "dump clear --zone rain@1,2").exits(2, "rain@40,-20,30");
    mizzle(folder.root(), "dump clear --zone rian@1,2,3").exits(2, "did you mean `rain`?");
}
