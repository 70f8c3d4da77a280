//! `light`: on the scenery, on particles and as a list for the host.

use glam::Vec3;
use image::RgbImage;
use mizzle::{Engine, View};

use crate::support::folder::Folder;
use crate::support::pictures::centre;
use crate::support::programs::mizzle;
use crate::support::screen::{Screen, every_way};
use crate::support::*;

const CARD: &str = "quad { pos = vec3(0, 1, 0), size = 2, lit = LIT }";

fn at_night() -> View {
    let mut view = camera(Vec3::new(0.0, 1.0, 4.0), Vec3::Y);
    view.ambient = [0.05; 3];
    view
}

fn drawing(calls: &str) -> Engine {
    started(&format!("function e.draw(fx) {calls} end"))
}

fn listed(engine: &mut Engine, most: usize) -> Vec<mizzle::Light> {
    let mut view = looking_at(Vec3::ZERO);
    view.draws_lights = false;
    engine.frame(&view).lights(most).collect()
}

#[test]
fn it_lights_a_lit_quad_in_its_colour_and_within_its_radius() {
    let lamp = |z: f32| format!("light {{ pos = vec3(0, 1, {z}), color = '#ff0000', strength = 2, radius = 5 }}");
    let reds = |calls: String| every_way(&mut drawing(&calls), &at_night()).iter().map(centre).collect::<Vec<_>>();
    let card = CARD.replace("LIT", "true");
    for [red, green, _] in reds(format!("{card} {}", lamp(0.5))) {
        assert!(red > 120 && green < 30, "{red} {green}");
    }
    for [red, ..] in reds(format!("{card} {}", lamp(-30.0))) {
        assert!(red < 30, "{red}");
    }
    let unlit = CARD.replace("lit = LIT", "lit = false, color = '#404040'");
    for [red, green, _] in reds(format!("{unlit} {}", lamp(0.5))) {
        assert_eq!(red, green);
    }
}

#[test]
fn without_a_depth_it_lights_the_ground_unless_the_host_takes_the_list() {
    let mut engine = drawing("light { pos = vec3(0, 1, 0), strength = 2, radius = 6 }");
    let mut view = camera(Vec3::new(0.0, 6.0, 6.0), Vec3::ZERO);
    view.ambient = [0.1; 3];
    let mut screen = Screen::new();
    screen.grey = 0.05;
    for picture in screen.shoot_each(&mut engine, &view) {
        assert!(centre(&picture)[0] > picture[(0, 0)][0] + 20, "{:?}", centre(&picture));
    }
    view.draws_lights = false;
    for picture in screen.shoot_each(&mut engine, &view) {
        assert_eq!(centre(&picture), picture[(0, 0)].0);
    }
}

#[test]
fn it_lights_the_stage_at_night() {
    let shine = effect("", "function e.draw() light { pos = vec3(0, 1, 0), strength = 2, radius = 8 } end");
    let folder = Folder::new(&[("shine", &shine), ("dark", &effect("", ""))]);
    let brightness = |name: &str| {
        let flags = "--stage meadow --hour night --camera 0,3,5 --look-at 0,0,0 --size 96x54";
        mizzle(folder.root(), &format!("render {name} -o {name}.png {flags}")).succeeds();
        let picture: RgbImage = image::open(folder.root().join(format!("{name}.png"))).unwrap().into();
        centre(&picture)[1]
    };
    let (lit, dark) = (brightness("shine"), brightness("dark"));
    assert!(lit > dark + 30, "{lit} {dark}");
}

#[test]
fn the_list_has_the_strongest_with_lasting_ids_and_fades_at_the_cut() {
    let mut engine = started(
        "e:emitter('lamps', { burst = 50, life = 9 }, function(p)
           light { pos = vec3(0, 1, 0), strength = 1 + p.index, radius = 4 } end)",
    );
    let (all, few) = (listed(&mut engine, 99), listed(&mut engine, 8));
    assert_eq!((all.len(), few.len()), (50, 8));
    assert!(all.is_sorted_by(|a, b| a.strength > b.strength));
    assert!(few[7].strength < all[7].strength / 4.0);
    run(&mut engine, 1.0, 10.0);
    let ids = |lights: &[mizzle::Light]| lights.iter().map(|light| light.id).collect::<Vec<_>>();
    assert_eq!(ids(&listed(&mut engine, 8)), ids(&all[..8]));
    assert_eq!(ids(&all).into_iter().collect::<std::collections::BTreeSet<_>>().len(), 50);
}

#[test]
fn a_light_that_makes_no_sense_is_left_out() {
    for fields in ["radius = 0", "radius = -1", "strength = -1", "strength = 0/0", "radius = 0/0"] {
        let mut engine = started(&format!(
            "e:emitter('lamp', {{ burst = 1 }}, function(p) light {{ pos = p.origin, {} }} end)",
            fields.replace("0/0", "p.age / p.age")
        ));
        assert!(listed(&mut engine, 9).is_empty(), "{fields}");
    }
}

#[test]
fn dump_has_its_fields() {
    let shine = effect("", "function e.draw() light { pos = vec3(1, 2, 3), color = '#ff0000', radius = 8 } end");
    let folder = Folder::new(&[("shine", &shine)]);
    let light = &mizzle(folder.root(), "dump shine").succeeds().json()[0]["primitives"][0];
    assert_eq!(light["kind"], "light");
    assert_eq!([&light["pos"][2], &light["color"][0], &light["strength"], &light["radius"]], [3.0, 1.0, 1.0, 8.0]);
}

#[test]
fn one_in_a_ground_emitter_goes_with_the_part_that_it_lights() {
    let mut engine = started(
        "e:emitter('ground', { burst = 1, life = 9, layer = -2 }, function()
           light { pos = vec3(0, 1, 0) }
           quad { pos = vec3(0, 0, 0), facing = 'ground' }
         end)",
    );
    engine.update(0.1);
    let found = [f64::NEG_INFINITY..-1.0, -1.0..f64::INFINITY].map(|layers| {
        let mut view = at_night();
        view.layers = layers;
        (engine.frame(&view).lights(8).count(), seen_in(&mut engine, &view).len())
    });
    assert_eq!(found, [(0, 1), (1, 1)]);
}
