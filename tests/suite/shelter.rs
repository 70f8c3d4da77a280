//! The bundled weather among roofs, rooms, bridges and water.

use glam::Vec3;
use image::RgbImage;
use mizzle::{Engine, Evaluator, Handle, SceneryKind, View};
use serde_json::json;

use crate::support::folder::Folder;
use crate::support::gltf::glb;
use crate::support::level::*;
use crate::support::pictures::centre;
use crate::support::programs::mizzle;
use crate::support::screen::Screen;
use crate::support::*;

const EVERYTHING: &str = "gloom = 1, flash = 1, wetness = 1, snow = 1, haze = 1, dust = 0.5";
/// Its top is 0.7 m under the awning's.
const COUNTER: Block = [[2.0, 0.0, -5.8], [3.5, 2.0, -4.2]];
const WATER: f32 = 0.5;

/// A weather that only sets signals.
fn setting(signals: &str) -> String {
    let update = format!("function e.update(fx) for name, value in {{ {signals} }} do fx:signal(name, value) end end");
    effect("tick = 0.1, catch_up = 0", &update)
}

/// The lawn, the house, the counter and the pond, all grey.
fn farm_glb() -> Vec<u8> {
    let solid = corners(&[&[LAWN, COUNTER][..], &HOUSE].concat());
    let points = [&solid[..], &POND[..]].concat();
    let bytes: Vec<u8> = points.iter().flatten().flat_map(|part| part.to_le_bytes()).collect();
    let accessor = |first: usize, count: usize| {
        let offset = 12 * first;
        json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": "VEC3" })
    };
    let mesh = |accessor: usize| json!({ "primitives": [{ "attributes": { "POSITION": accessor }, "material": 0 }] });
    let grey = json!({ "baseColorFactor": [0.1, 0.1, 0.1, 1] });
    let document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "mesh": 0 }, { "mesh": 1, "name": "water" }],
        "meshes": [mesh(0), mesh(1)],
        "materials": [{ "pbrMetallicRoughness": grey, "extensions": { "KHR_materials_unlit": {} } }],
        "accessors": [accessor(0, solid.len()), accessor(solid.len(), POND.len())],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len(), "byteStride": 12 }],
        "buffers": [{ "byteLength": bytes.len() }],
    });
    glb(&document, &bytes)
}

/// The farm in one pass, with its depth, after two minutes of the signals. The figure stands at x = −8.
fn render(signals: &str, camera: &str) -> RgbImage {
    let folder = Folder::new(&[("test", &setting(signals))]);
    folder.write("farm.glb", farm_glb());
    let args = format!("render test --backdrop farm.glb --origin -8,0,0 --size 64x36 {camera} -o out.png");
    mizzle(folder.root(), &args).succeeds();
    image::open(folder.path("out.png")).unwrap().into_rgb8()
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|part| a[part].abs_diff(b[part])).max().unwrap()
}

fn on_the_farm(name: &str) -> Engine {
    let mut engine = weather(name);
    build_farm(&mut engine);
    engine.skip(6);
    engine
}

fn under_the_atmosphere(signals: &str) -> Engine {
    let mut engine = engine(&[("test", &setting(signals))]);
    engine.play("atmosphere").unwrap();
    engine.set_weather("test", 0).unwrap();
    engine
}

fn particles_in(engine: &mut Engine, view: &View) -> Vec<Seen> {
    let drawn = seen_in(engine, view);
    assert_quiet(engine);
    drawn.into_iter().filter(|seen| !seen.emitter.is_empty() && !seen.is_on_screen && seen.alpha > 0.02).collect()
}

fn from_the_room() -> View {
    camera(Vec3::new(0.0, 1.7, -14.0), Vec3::new(0.0, 1.7, -7.0))
}

#[test]
fn a_room_is_as_in_clear_weather_and_the_storm_shows_through_its_door() {
    let [clear, stormy] = ["", EVERYTHING].map(|signals| render(signals, "--camera 0,1.5,-14 --look-at 0,1.5,-7"));
    for (x, y, pixel) in stormy.enumerate_pixels() {
        let is_door = (28..36).contains(&x) && (13..28).contains(&y);
        assert!(is_door || difference(pixel.0, clear.get_pixel(x, y).0) <= 2, "at {x}, {y}");
    }
    assert!(difference(stormy.get_pixel(32, 19).0, clear.get_pixel(32, 19).0) > 20);
}

#[test]
fn a_doorway_is_no_clear_hole_in_the_fog() {
    let picture = render("haze = 1", "--camera 0,1.2,20 --look-at 0,1.2,12 --fov 10");
    let [doorway, wall] = [32, 48].map(|x| picture.get_pixel(x, 18)[1]);
    assert!(wall > 150 && doorway >= wall, "{doorway} and {wall}");
}

#[test]
fn snow_lies_on_the_lawn_and_not_on_a_sheltered_counter_a_pond_or_a_hat() {
    for (place, camera, is_white) in [
        ("lawn", "--camera -3,4,4 --look-at -3,0,3", true),
        ("counter", "--camera 2.75,2.5,-3 --look-at 2.75,2,-5", false),
        ("pond", "--camera 8,4,8 --look-at 8,0.5,7", false),
        ("hat", "--camera -8,5,0.5 --look-at -8,1.7,0.1", false),
    ] {
        let color = centre(&render("snow = 1", &format!("{camera} --fov 20")));
        assert_eq!(color[2] > 190, is_white, "{place}: {color:?}");
    }
}

#[test]
fn only_what_lies_on_the_ground_is_below_layer_minus_one() {
    let fills_below = |engine: &mut Engine| {
        let mut view = looking_at(Vec3::ZERO);
        view.layers = f64::NEG_INFINITY..-1.0;
        seen_in(engine, &view).len()
    };
    for (signals, wanted) in [("gloom = 1, haze = 1, dust = 1, flash = 1", 0), ("wetness = 1", 1), ("snow = 1", 1)] {
        let mut engine = under_the_atmosphere(signals);
        engine.skip(5);
        assert_eq!(fills_below(&mut engine), wanted, "{signals}");
    }
    for (name, wanted) in [("ashfall", 1), ("clouds", 0), ("aurora", 0), ("rainbow", 0)] {
        let mut engine = weather(name);
        engine.skip(5);
        assert_eq!(fills_below(&mut engine), wanted, "{name}");
    }
}

#[test]
fn the_dimming_is_a_plain_fill_out_of_doors_so_that_it_needs_no_depth() {
    let mut engine = under_the_atmosphere("gloom = 1");
    build_farm(&mut engine);
    engine.skip(1);
    let mut plain_fills = |view: View| seen_in(&mut engine, &view).iter().filter(|seen| !seen.is_painted()).count();
    assert_eq!(plain_fills(looking_at(Vec3::ZERO)), 1);
    assert_eq!(plain_fills(camera(Vec3::new(0.0, 1.7, 0.0), Vec3::new(8.0, 1.7, 0.0))), 1, "under the deck");
    assert_eq!(plain_fills(from_the_room()), 0);
    assert_eq!(plain_fills(camera(Vec3::new(0.0, 30.0, 10.0), ROOM + Vec3::Y)), 0, "over a focus in the room");
}

#[test]
fn the_haze_hides_a_far_primitive_and_none_in_the_room() {
    let card = "function e.draw(fx) quad { pos = fx.camera.focus, size = 4, color = '#ff0000', lit = false } end";
    let mut engine = engine(&[("test", &setting("haze = 1")), ("card", &effect("", card))]);
    engine.play("atmosphere").unwrap();
    engine.play("card").unwrap();
    engine.set_weather("test", 0).unwrap();
    build_farm(&mut engine);
    engine.skip(1);
    let mut screen = Screen::with(|options| options.evaluator = Evaluator::Cpu);
    assert!(centre(&screen.shoot(&mut engine, &from_the_room()))[1] <= 2);
    let wide_open = camera(Vec3::new(0.0, 1.7, 8.0), Vec3::new(0.0, 1.7, 16.0));
    assert!(centre(&screen.shoot(&mut engine, &wide_open))[1] > 30);
}

#[test]
fn the_haze_leaves_lower_layers_to_its_own_fill() {
    let air = effect("", "function e.draw() haze { density = 1, color = '#00ff00' } end");
    for (layer, wanted) in [(-1, [255, 0, 0]), (1, [0, 255, 0])] {
        let card = "e:emitter('card', { burst = 1 }, function()
                      quad { pos = vec3(0, 1.7, 0), size = 4, color = '#ff0000', lit = false } end)";
        let mut engine = engine(&[("air", &air), ("card", &effect(&format!("layer = {layer}"), card))]);
        ["air", "card"].into_iter().for_each(|name| _ = engine.play(name).unwrap());
        engine.update(0);
        for picture in crate::support::screen::every_way(&mut engine, &looking_at(Vec3::ZERO)) {
            assert_eq!(centre(&picture), wanted);
        }
    }
}

#[test]
fn every_weather_says_when_the_player_is_under_a_roof() {
    let names = engine(&[]);
    for name in
        names.effects().filter(|name| !SPELLS.contains(name) && !["atmosphere", "sky", "caustics"].contains(name))
    {
        let mut engine = weather(name);
        if engine.effect_info(name).unwrap().duration.is_some() {
            continue;
        }
        build(&mut engine, &[LAWN, DECK]);
        for (place, wanted) in [([0.0, 0.0, 0.0], 1.0), ([0.0, 4.0, 0.0], 0.0), ([0.0, 0.0, 8.0], 0.0)] {
            engine.instance(Handle::WEATHER).teleport(place);
            engine.update(0.25);
            assert_eq!(engine.signal("shelter"), wanted, "{name} at {place:?}");
        }
    }
}

#[test]
fn no_particle_of_a_weather_is_in_the_room() {
    for name in ["storm", "blizzard", "hail", "sandstorm", "autumn", "fireflies", "sunbeams", "ef_snow", "ef_sakura"] {
        let is_inside = |seen: &Seen| (seen.pos - ROOM).abs().cmplt(Vec3::new(4.8, 2.7, 4.8)).all();
        let found = particles_in(&mut on_the_farm(name), &from_the_room()).into_iter().find(is_inside);
        assert!(found.is_none(), "{name}: {found:?}");
    }
}

#[test]
fn rain_rings_water_and_leaves_float_and_snow_sinks() {
    for (name, lies) in [("rain", true), ("leaves", true), ("snow", false), ("ashfall", false)] {
        let mut engine = weather(name);
        let lake = POND.map(|[x, _, z]| [(x - 8.0) * 100.0, WATER, (z - 7.0) * 100.0]);
        add(&mut engine, lake.into(), SceneryKind::Water);
        build(&mut engine, &[LAWN]);
        engine.skip(6);
        let drawn = particles_in(&mut engine, &looking_at(Vec3::ZERO));
        assert!(drawn.iter().all(|seen| seen.pos.y > WATER), "{name}");
        let share = drawn.iter().filter(|seen| seen.pos.y < WATER + 0.04).count() as f32 / drawn.len() as f32;
        assert_eq!(share > 0.08, lies, "{name}: {share}");
    }
}

#[test]
fn rain_runs_off_the_low_edge_of_a_roof() {
    let mut engine = weather("rain");
    let roof = POND.map(|[x, _, z]| [(x - 8.0) * 2.0, 3.0 + (9.0 - z) / 2.0, z - 9.0]);
    add(&mut engine, roof.into(), SceneryKind::Solid);
    build(&mut engine, &[LAWN]);
    engine.skip(6);
    let mut streams = particles_in(&mut engine, &looking_at(Vec3::ZERO));
    streams.retain(|seen| seen.emitter == "eaves");
    let is_at_the_eave = |seen: &&Seen| seen.pos.z.abs() < 0.2 && (seen.pos.y - 3.0).abs() < 0.2;
    let at_the_eave = streams.iter().filter(is_at_the_eave).count();
    assert!(at_the_eave >= 5 && at_the_eave * 10 >= streams.len() * 9, "{at_the_eave} of {}", streams.len());
    assert!(streams.iter().all(|seen| (seen.pos + seen.extent).y.abs() < 0.01));
}

#[test]
fn rain_splashes_at_the_feet_of_a_player_on_a_high_bridge() {
    let mut engine = weather("rain");
    build(&mut engine, &[LAWN, [[-3.0, 39.7, -30.0], [3.0, 40.0, 30.0]]]);
    engine.skip(6);
    let drawn = particles_in(&mut engine, &looking_at(Vec3::Y * 40.0));
    let is_near =
        |seen: &&Seen| seen.emitter.ends_with("splashes") && seen.pos.distance(Vec3::new(0.0, 40.0, 5.0)) < 2.0;
    assert!(drawn.iter().filter(is_near).count() > 20);
}
