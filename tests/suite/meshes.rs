//! `mesh`, `model` and `point_on`.

use glam::{Mat4, Vec3};
use mizzle::{Engine, Triangles, View};
use serde_json::json;

use crate::support::folder::Folder;
use crate::support::gltf::glb;
use crate::support::pictures::{centre, lit_pixels};
use crate::support::programs::mizzle;
use crate::support::screen::{Screen, assert_drawn_alike, every_way};
use crate::support::*;

/// An octahedron.
const GEM: &str = "local GEM = model {
    vertices = { vec3(1, 0, 0), vec3(0, 0, -1), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 1, 0), vec3(0, -1, 0) },
    triangles = { 1, 2, 5, 2, 3, 5, 3, 4, 5, 4, 1, 5, 2, 1, 6, 3, 2, 6, 4, 3, 6, 1, 4, 6 } }";

fn with_gem(body: &str) -> Engine {
    started(&format!("{GEM}\n{body}"))
}

fn front() -> View {
    camera(Vec3::new(0.0, 1.0, 5.0), Vec3::Y)
}

/// One triangle that faces +Z.
fn triangle_glb(color: [f32; 4]) -> Vec<u8> {
    let corners = [[-1f32, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    let document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": color } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36 }],
    });
    glb(&document, bytemuck::cast_slice(&corners))
}

#[test]
fn every_way_draws_meshes_alike_and_the_gpu_in_one_draw() {
    let mut engine = with_gem(
        "e:emitter('gems', { burst = 5, life = 9 }, function(p)
           mesh { model = GEM, pos = vec3(p.index - 2, 1, 0), size = vec3(0.4, 0.9, 0.4), forward = vec3(1, p.index, 1) } end)",
    );
    assert_drawn_alike("gems", &mut engine, &front(), 0.03);
    let mut screen = Screen::new();
    screen.shoot(&mut engine, &front());
    assert_eq!(screen.renderer.stats().draw_calls, 1);
}

#[test]
fn the_sun_lights_the_side_that_faces_it() {
    let mut engine = with_gem("function e.draw() mesh { model = GEM, pos = vec3(0, 1, 0) } end");
    for picture in every_way(&mut engine, &front()) {
        let (x, y, step) = (picture.width() / 2 + 2, picture.height() / 2, picture.height() / 20);
        assert!(picture[(x, y - step)][0] > picture[(x, y + step)][0] + 20);
    }
}

#[test]
fn solids_hide_each_other_whatever_their_order() {
    let mut screen = Screen::with(|options| {
        (options.depth_format, options.writes_depth) = (Some(wgpu::TextureFormat::Depth32Float), true);
    });
    for step in [2, -2] {
        let mut engine = with_gem(&format!(
            "e:emitter('gems', {{ burst = 2, life = 9 }}, function(p)
               local z = (p.index - 0.5) * {step}
               mesh {{ model = GEM, pos = vec3(0, 1, z), color = z > 0 and '#ff0000' or '#00ff00', lit = false }} end)"
        ));
        assert_eq!(centre(&screen.shoot(&mut engine, &front())), [255, 0, 0]);
    }
}

#[test]
fn a_solid_is_cut_out_by_its_alpha() {
    let shown = |alpha: f32| {
        let body =
            format!("function e.draw() mesh {{ model = GEM, pos = vec3(0, 1, 0), alpha = {alpha}, lit = false }} end");
        Screen::new().shoot_each(&mut with_gem(&body), &front()).iter().map(centre).collect::<Vec<_>>()
    };
    assert!(shown(0.7).iter().all(|color| *color == [255; 3]) && shown(0.3).iter().all(|color| *color == [0; 3]));
}

#[test]
fn a_file_reloads_and_a_damaged_one_keeps_the_last_good_version() {
    let body = "local M = model 'flag.glb' function e.draw() mesh { model = M, pos = vec3(0, 1, 0), lit = false } end";
    let folder = Folder::new(&[("test", &effect("", body))]);
    folder.write("assets/flag.glb", triangle_glb([1.0, 0.0, 0.0, 1.0]));
    let (mut engine, mut screen) = (folder.played(), Screen::new());
    assert_eq!(centre(&screen.shoot(&mut engine, &front())), [255, 0, 0]);
    let blue = triangle_glb([0.0, 0.0, 1.0, 1.0]);
    for bytes in [&blue[..], &blue[..blue.len() - 9]] {
        folder.write("assets/flag.glb", bytes);
        engine.reload();
        engine.update(0);
        assert_eq!(centre(&screen.shoot(&mut engine, &front())), [0, 0, 255]);
    }
    assert_told(&mut engine, "flag.glb");
    mizzle(folder.root(), "check").exits(1, "flag.glb");
}

#[test]
fn no_damage_to_a_file_panics() {
    let script = effect("", "local M = model 'flag.glb' function e.draw() mesh { model = M, pos = vec3(0, 1, 0) } end");
    let (mut dice, mut refused) = (Dice::new(5), 0);
    for _ in 0..300 {
        let mut bytes = triangle_glb([1.0; 4]);
        let at = dice.below(bytes.len());
        bytes[at] = dice.pick(b"0159-e\"\xff\x7f\0");
        let files = [("effects/test.lua", script.clone().into_bytes()), ("assets/flag.glb", bytes)];
        let mut engine = Engine::new(mizzle::Pack::empty().overlay_memory(files), limits());
        engine.play("test").unwrap();
        engine.update(0);
        engine.frame(&front()).tessellate(&mut mizzle::Mesh::default());
        refused += engine.problems().count().min(1);
    }
    assert!((100..300).contains(&refused), "{refused}");
}

#[test]
fn a_model_made_wrongly_names_the_mistake() {
    for (fields, message) in [
        ("vertices = { vec3(0, 0, 0) }", "whole triangles"),
        ("vertices = { vec3(0, 0, 0) }, triangles = { 0, 1, 1 }", "from 1 to 1"),
        ("vertices = { vec3(0, 0, 0) }, colors = { '#fff', '#fff' }", "one entry for each"),
    ] {
        let mut engine = engine(&[("test", &effect("", &format!("model {{ {fields} }}")))]);
        engine.play("test").unwrap();
        assert_told(&mut engine, message);
    }
}

#[test]
fn points_lie_on_a_model_evenly_by_area() {
    let mut engine = started(
        "local M = model { vertices = { vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3(3, 0, 1), vec3(0, 1, 1) } }
         e:emitter('dots', { burst = 4000, life = 9 }, function(p)
           local pos, normal = point_on(M)
           quad { pos = pos + normal * 0.25, size = 0.02, lit = false } end)",
    );
    let points = positions(&mut engine);
    assert!(points.iter().all(|point| [0.25, 1.25].iter().any(|z| (point.z - z).abs() < 1e-3)));
    assert_near(points.iter().filter(|point| point.z > 1.0).count() as f64, 3000, 120.0);
    assert_drawn_alike("points on a model", &mut engine, &front(), 0.03);
}

#[test]
fn particles_follow_the_pose_of_a_shape() {
    let (mut engine, handle) = play(
        "",
        "e:emitter('dots', { burst = 50, life = 9 }, function(p, fx) quad { pos = point_on(fx.shape), size = 0.1 } end)",
    );
    let shape = Triangles::new(vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], Vec::new()).unwrap();
    let mut posed = |at: Vec3| {
        engine.instance(handle).set_shape(&shape, Mat4::from_translation(at).to_cols_array_2d());
        engine.update(0.1);
        positions(&mut engine)
    };
    let (first, second) = (posed(Vec3::ZERO), posed(Vec3::Y));
    assert!(first.len() == 50 && first[0] != first[1]);
    first.iter().zip(second).for_each(|(first, second)| assert_at(second, *first + Vec3::Y));
    assert!(lit_pixels(&assert_drawn_alike("points on a shape", &mut engine, &front(), 0.03)) > 20);
}

#[test]
fn dump_has_its_fields() {
    let body = "local M = model 'flag.glb' function e.draw() mesh { model = M, pos = vec3(1, 2, 3), size = 2 } end";
    let folder = Folder::new(&[("flag", &effect("", body))]);
    folder.write("assets/flag.glb", triangle_glb([1.0; 4]));
    let mesh = &mizzle(folder.root(), "dump flag").succeeds().json()[0]["primitives"][0];
    assert_eq!([&mesh["kind"], &mesh["model"]], ["mesh", "flag.glb"]);
    assert_eq!([&mesh["pos"][2], &mesh["size"][1], &mesh["up"][1]], [3.0, 2.0, 1.0]);
    assert!(mesh["forward"].is_array());
}
