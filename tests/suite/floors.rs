//! Spells on decks, in rooms, at walls and on water.

use glam::Vec3;
use mizzle::{Engine, HeightField, SceneryKind, Value};

use crate::support::level::*;
use crate::support::*;

const ON_DECK: Vec3 = Vec3::new(0.0, 4.0, 0.0);
const ON_POND: Vec3 = Vec3::new(8.0, 0.5, 7.0);
/// Closes the door of the house.
const DOOR: Block = [[-0.6, 0.0, -6.0], [0.6, 2.2, -5.8]];
const STEP: &str = "force.step(p.state, dt, force.gravity())";
const STEP_BY_HAND: &str =
    "p.state.velocity = p.state.velocity + vec3(0, -9.8, 0) * dt p.state.pos = p.state.pos + p.state.velocity * dt";

fn build_bridge(engine: &mut Engine) {
    build(engine, &[LAWN, DECK]);
}

fn build_closed_farm(engine: &mut Engine) {
    build_farm(engine);
    build(engine, &[DOOR]);
}

/// Flat land with a ridge 10 m high, whose foot is at x = 4 and whose top is at x = 5.
fn raise_ridge(engine: &mut Engine) {
    let heights = vec![0.0, 0.0, 10.0, 0.0, 0.0];
    engine.set_ground(HeightField::new([5, 1], heights, Vec3::X * 3.0, Vec3::X, Vec3::Z).ok()).unwrap();
}

fn flood(engine: &mut Engine) {
    let corners = POND.map(|[x, y, z]| [(x - 8.0) * 50.0, y, (z - 7.0) * 50.0]);
    add(engine, corners.into(), SceneryKind::Water);
    build(engine, &[LAWN]);
}

fn is_in_the_room(pos: Vec3) -> bool {
    pos.x.abs() <= 5.01 && (pos.z - ROOM.z).abs() <= 5.01 && pos.y <= 3.01
}

fn cast(name: &str, origin: Vec3, target: Vec3, set_up: fn(&mut Engine)) -> Engine {
    let mut engine = engine(&[]);
    set_up(&mut engine);
    let spell = engine.play(name).unwrap();
    engine.instance(spell).set_origin(origin).set_target(target).set_forward(Vec3::X);
    engine
}

/// What one emitter shows to a camera near `spot`.
fn shown(engine: &mut Engine, spot: Vec3, emitter: &str) -> Vec<Seen> {
    let mut drawn = seen_in(engine, &looking_at(spot));
    drawn.retain(|seen| {
        seen.emitter == emitter && seen.alpha > 0.01 && !matches!(seen.shape, mizzle::Shape::Light { .. })
    });
    drawn
}

#[test]
fn marks_and_pools_of_light_lie_on_the_deck_or_in_the_room() {
    for (name, emitter) in [
        ("heal", "circle"),
        ("missile", "bolt"),
        ("fireball", "pool"),
        ("explosion", "scorch"),
        ("explosion", "flash"),
        ("shield", "spill"),
        ("portal", "pool"),
        ("campfire", "ground"),
    ] {
        for (origin, set_up) in [(ON_DECK, build_bridge as fn(&mut Engine)), (ROOM, build_closed_farm)] {
            let mut engine = cast(name, origin, origin + Vec3::X * 4.0, set_up);
            run(&mut engine, 0.3, 10.0);
            let mut marks = shown(&mut engine, origin, emitter);
            marks.retain(|seen| seen.points.len() > 100);
            assert!(!marks.is_empty(), "{name} at {origin}");
            for point in marks.iter().flat_map(|seen| &seen.points) {
                assert!((0.0..0.1).contains(&(point.y - origin.y)), "{name} at {origin}: {point}");
            }
            assert_quiet(&engine);
        }
    }
}

/// The floor's height and how much of it shows, at `spot` for a spell at `home`.
fn beside(home: Vec3, spot: Vec3) -> (f32, f32) {
    let (mut engine, handle) = play(
        "",
        "local floor = require 'lib/std/floor'
         e:emitter('a', { burst = 1 }, function(_, fx)
           local pos, shown = floor.beside(fx.origin, fx.target)
           quad { pos = vec3(shown, pos.y, 0) }
         end)",
    );
    build_closed_farm(&mut engine);
    engine.instance(handle).set_origin(home).set_target(spot);
    engine.update(0);
    let answer = positions(&mut engine)[0];
    (answer.y, answer.x)
}

#[test]
fn a_floor_ends_at_its_edge_and_at_an_outer_wall() {
    for (home, spot, height, alpha) in [
        (ON_DECK, Vec3::new(5.0, 0.0, 2.0), 4.0, 1.0),
        (ON_DECK, Vec3::new(0.0, 0.0, 4.0), 4.0, 0.0),
        (Vec3::ZERO, Vec3::new(0.0, 9.0, 4.0), 0.0, 1.0),
        (ROOM, ROOM + Vec3::X * 4.0, 0.0, 1.0),
        (ROOM, ROOM + Vec3::X * 6.0, 0.0, 0.0),
        (Vec3::new(5.0, 0.0, 7.0), ON_POND, 0.5, 1.0),
    ] {
        let found = beside(home, spot);
        assert!((found.0 - height).abs() < 0.01 && (found.1 - alpha).abs() < 0.01, "{home} to {spot}: {found:?}");
    }
}

#[test]
fn an_explosions_dust_stays_on_the_deck() {
    let mut engine = cast("explosion", ON_DECK, ON_DECK, build_farm);
    run(&mut engine, 0.5, 10.0);
    let dust = shown(&mut engine, ON_DECK, "dust");
    assert!(dust.len() > 10);
    for puff in dust {
        assert!(puff.pos.y > 4.0 && puff.pos.z.abs() < 3.3, "{puff:?}");
    }
}

#[test]
fn an_explosion_scorches_neither_water_nor_the_ground_far_below() {
    for (origin, marks) in [(ON_POND, 0), (Vec3::new(20.0, 4.0, 0.0), 0), (Vec3::new(20.0, 0.0, 0.0), 1)] {
        let mut engine = cast("explosion", origin, origin, build_farm);
        run(&mut engine, 0.5, 10.0);
        assert_eq!(shown(&mut engine, origin, "scorch").len(), marks, "{origin}");
    }
}

#[test]
fn sparks_embers_and_smoke_stay_in_a_room() {
    let corner = ROOM + Vec3::new(4.0, 0.0, -4.0);
    for (name, emitters) in
        [("explosion", ["sparks", "billows", "stones"]), ("campfire", ["embers", "smoke", "flames"])]
    {
        let mut engine = cast(name, corner, corner, build_closed_farm);
        engine.set_wind([6.0, 0.0, 0.0]);
        let mut counts = [0; 3];
        for _ in 0..12 {
            engine.update(0.25);
            for (emitter, count) in emitters.into_iter().zip(&mut counts) {
                for seen in shown(&mut engine, ROOM, emitter) {
                    assert!(is_in_the_room(seen.pos), "{seen:?}");
                    *count += 1;
                }
            }
        }
        assert!(counts.iter().all(|count| *count > 0), "{name}: {counts:?}");
        assert_quiet(&engine);
    }
}

#[test]
fn a_spray_does_not_show_through_the_roof() {
    let (mut engine, handle) = play(
        "",
        "local spray = require 'lib/std/spray'
         e:emitter('a', { rate = 200, life = 0.6 }, spray { speed = 14 })",
    );
    build_farm(&mut engine);
    engine.instance(handle).set_origin(ROOM);
    run(&mut engine, 1.0, 10.0);
    let drops = shown(&mut engine, ROOM, "a");
    assert!(drops.len() > 20 && drops.iter().all(|seen| seen.pos.y < 3.3));
}

/// Where the `hit` event says that it burst, and whether it missed.
fn burst(mut engine: Engine) -> (Vec3, bool) {
    loop {
        assert!(engine.time() < 4.0, "it never bursts");
        engine.update(0.05);
        if let Some(event) = engine.events().iter().find(|event| &*event.name == "hit") {
            let Some(&Value::Vector(pos)) = event.data.get("pos") else { panic!("{event:?}") };
            let Some(&Value::Bool(missed)) = event.data.get("missed") else { panic!("{event:?}") };
            return (Vec3::from(pos), missed);
        }
    }
}

#[test]
fn a_projectile_bursts_where_it_meets_a_wall_a_hill_or_water() {
    for name in ["fireball", "missile"] {
        let (pos, missed) = burst(cast(name, ROOM, ROOM + Vec3::X * 12.0, build_farm));
        assert!(missed && (pos.x - 5.0).abs() < 0.01, "{name}: {pos}");
        let (pos, missed) = burst(cast(name, Vec3::ZERO, Vec3::X * 12.0, raise_ridge));
        assert!(missed && (pos.x - 4.0 - pos.y / 10.0).abs() < 0.01, "{name}: {pos}");
        let (pos, missed) = burst(cast(name, Vec3::Y, Vec3::new(8.0, -4.0, 0.0), flood));
        assert!(missed && (pos.y - 0.5).abs() < 0.01, "{name}: {pos}");
    }
}

#[test]
fn a_projectile_keeps_under_the_ceiling_on_its_way_across_a_room() {
    for name in ["fireball", "missile"] {
        let (pos, missed) = burst(cast(name, ROOM - Vec3::X * 4.5, ROOM + Vec3::X * 4.5, build_farm));
        assert!(!missed && pos.x > 3.5, "{name}: {pos}");
    }
}

/// Where a ball is after each tick. `velocity` and `surface` are Lua.
fn path(from: Vec3, velocity: &str, step: &str, surface: &str, ticks: usize, set_up: fn(&mut Engine)) -> Vec<Vec3> {
    let (mut engine, handle) = play(
        "",
        &format!(
            "local force = require 'lib/std/force'
             local function init(p) p.state.pos, p.state.velocity = p.origin, vec3({velocity}) end
             local function update(p, _, dt) {step} force.bounce(p.state, {{ {surface} }}) end
             e:emitter('a', {{ burst = 1, life = 99, init = init, update = update }}, function(p)
               quad {{ pos = p.state.pos }}
             end)"
        ),
    );
    set_up(&mut engine);
    engine.instance(handle).set_origin(from);
    let mut path = Vec::new();
    for _ in 0..ticks {
        engine.update(1.0 / 60.0);
        path.push(positions(&mut engine)[0]);
    }
    assert_quiet(&engine);
    path
}

#[test]
fn a_ball_rebounds_from_a_ridge_without_climbing_it_or_passing_through() {
    for step in [STEP, STEP_BY_HAND] {
        for speed in [20, 80] {
            let path = path(Vec3::Y, &format!("{speed}, 0, 0"), step, "", 30, raise_ridge);
            let furthest = path.iter().copied().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
            assert!((3.9..4.2).contains(&furthest.x) && furthest.y < 1.1, "{speed}: {furthest}");
            assert!(path[29].x < 3.0, "{speed}: {}", path[29]);
        }
    }
}

#[test]
fn a_ball_never_leaves_a_closed_room() {
    for velocity in ["20, 0, 0", "0, 20, 0", "80, 0, 0", "0, 80, 0", "50, 35, -52", "-57, -9, 55"] {
        let path = path(ROOM + Vec3::Y * 1.5, velocity, STEP, "bounce = 1, friction = 0", 120, build_closed_farm);
        assert!(path.iter().all(|pos| is_in_the_room(*pos) && pos.y > -0.01), "{velocity}: {path:?}");
        assert!(path.iter().any(|pos| pos.x.abs() > 4.9 || pos.y > 2.9), "{velocity}");
    }
}

#[test]
fn a_ball_lands_on_a_deck_and_comes_to_rest_there() {
    for (from, velocity) in [(ON_DECK, "1, 5, 0"), (ON_DECK + Vec3::Y * 4.0, "0, -80, 0")] {
        let path = path(from, velocity, STEP, "bounce = 0.1", 240, build_farm);
        assert!(path.iter().all(|pos| pos.y > 3.999), "{velocity}");
        assert_near(path[239].y, 4, 1e-3);
        assert_at(path[239], path[230]);
    }
}

#[test]
fn a_bounce_of_one_keeps_its_height_on_a_deck() {
    let path = path(ON_DECK + Vec3::Y * 2.0, "0, 0, 0", STEP, "bounce = 1", 600, build_farm);
    assert_near(path[480..].iter().map(|pos| pos.y).fold(0.0, f32::max), 6, 0.15);
}

#[test]
fn a_ball_floats_on_water_and_is_pushed_out_of_the_ground() {
    let dropped = path(ON_POND + Vec3::Y * 3.0, "0, -30, 0", STEP, "bounce = 1", 60, build_farm);
    assert!(dropped[10..].iter().all(|pos| (pos.y - 0.5).abs() < 1e-3), "{dropped:?}");
    let buried = path(Vec3::new(20.0, -2.0, 0.0), "0, 0, 0", STEP, "", 10, build_farm);
    assert_near(buried[9].y, 0, 1e-3);
}
