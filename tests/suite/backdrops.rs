//! `--backdrop`: an artist's own scene or picture.

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::support::folder::{Folder, encode};
use crate::support::gltf::{LAWN, ROOF, glb, level};
use crate::support::programs::{Ran, mizzle};
use crate::support::*;

/// Gives the origin's height, and then the ground and the cover at each of four places along x.
const PROBE: &str = "function e.init(fx)
    local heights = { fx.origin.y }
    for _, x in { 0, 4, 6.3, 50 } do
      table.insert(heights, ground(fx.origin + vec3(x, 0, 0)))
      table.insert(heights, cover(fx.origin + vec3(x, 0, 0)))
    end
    fx:event('heights', heights)
  end";
const HEIGHTS: [f64; 9] = [2.0, 2.0, 2.0, 2.25, 5.0, 2.0, 2.0, 2.0, 2.0];

fn probe(files: &[(&str, &[u8])], options: &str) -> Ran {
    let folder = Folder::new(&[("test", &effect("", PROBE))]);
    files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    mizzle(folder.root(), &format!("dump test --time 0 --backdrop {} {options}", files[0].0))
}

#[track_caller]
fn assert_heights(ran: Ran, wanted: [f64; 9]) {
    let found = &ran.succeeds().json()[0]["events"][0]["data"];
    for (number, wanted) in wanted.into_iter().enumerate() {
        assert!((found[number].as_f64().unwrap() - wanted).abs() < 1e-3, "{found}");
    }
}

fn changed(place: &str, value: Value) -> Vec<u8> {
    let (mut document, bytes) = level();
    let (parent, key) = place.rsplit_once('/').unwrap();
    document.pointer_mut(parent).unwrap()[key] = value;
    glb(&document, &bytes)
}

fn render(name: &str, bytes: &[u8], options: &str) -> RgbImage {
    let folder = Folder::new(&[]);
    folder.write(name, bytes);
    mizzle(folder.root(), &format!("render clear --time 0 --backdrop {name} -o out.png {options}")).succeeds();
    image::open(folder.path("out.png")).unwrap().into_rgb8()
}

#[track_caller]
fn assert_color(picture: &RgbImage, [x, y]: [u32; 2], wanted: [u8; 3]) {
    let found = picture.get_pixel(x, y).0;
    assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) < 10), "{found:?} at {x}, {y}");
}

#[test]
fn a_scene_gives_the_ground_and_the_cover_however_it_is_saved() {
    let (mut document, bytes) = level();
    assert_heights(probe(&[("level.GLB", &glb(&document, &bytes))], ""), HEIGHTS);

    document["scenes"].as_array_mut().unwrap().push(json!({ "name": "Empty" }));
    document["buffers"][0]["uri"] = "data/my%20level.bin".into();
    document["accessors"][0].as_object_mut().unwrap().remove("min");
    let text = format!("\u{FEFF}{document:#}").replace('\n', "\r\n");
    assert_heights(probe(&[("art/level.gltf", text.as_bytes()), ("art/data/my level.bin", &bytes)], ""), HEIGHTS);
}

#[test]
fn the_figure_starts_in_a_scene_that_is_far_from_the_origin() {
    let far = changed("/nodes/0/translation", json!([900, -1498, -400]));
    assert_heights(probe(&[("far.glb", &far)], ""), HEIGHTS.map(|height| height - 1500.0));
}

#[test]
fn a_given_ground_and_origin_win_and_the_roofs_stay() {
    let (document, bytes) = level();
    let ran = probe(&[("level.glb", &glb(&document, &bytes))], "--ground 3 --origin 0,9,0");
    assert_heights(ran, [9.0, 3.0, 3.0, 3.0, 5.0, 3.0, 3.0, 3.0, 3.0]);
}

#[test]
fn rain_stays_out_of_a_house() {
    let folder = Folder::new(&[]);
    let (document, bytes) = level();
    folder.write("level.glb", glb(&document, &bytes));
    let frame = &mizzle(folder.root(), "dump rain --time 3 --intensity 4 --backdrop level.glb").succeeds().json()[0];
    let drops_about = |x: f64| {
        let is_there = |drop: &&Value| {
            let at = |axis: usize| drop["from"][axis].as_f64().unwrap_or(f64::NAN);
            (at(0) - x).abs() < 1.8 && (at(1) - 3.5).abs() < 1.0 && at(2).abs() < 1.8
        };
        frame["primitives"].as_array().unwrap().iter().filter(is_there).count()
    };
    assert!(drops_about(4.0) == 0 && drops_about(-4.0) > 20, "{} {}", drops_about(4.0), drops_about(-4.0));
}

#[test]
fn a_scene_is_drawn_with_its_materials_from_its_own_camera() {
    let (mut document, bytes) = level();
    let downwards = [-0.5_f32.sqrt(), 0.0, 0.0, 0.5_f32.sqrt()];
    document["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 1.2, "znear": 0.1 } }]);
    document["nodes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "camera": 0, "translation": [4, 12, 0], "rotation": downwards }));
    document["scenes"][0]["nodes"] = json!([0, 4]);
    for blending in ["linear", "gamma"] {
        let picture = render(
            "level.glb",
            &glb(&document, &bytes),
            &format!("--size 64x64 --atmosphere off --blending {blending}"),
        );
        assert_color(&picture, [32, 32], ROOF);
        assert_color(&picture, [60, 4], LAWN);
    }
}

#[test]
fn a_roof_casts_a_shadow() {
    let lit = changed("/materials/0/extensions", json!({}));
    // By day the sun is to the south-west, so the shadow lies about x = 6.7, z = −5.
    let green_at = |x: f32| {
        let options = format!("--size 8x8 --atmosphere off --camera {x},4,-5 --look-at {x},2,-5 --fov 10");
        render("level.glb", &lit, &options).get_pixel(4, 4)[1]
    };
    assert!(green_at(6.7) + 40 < green_at(-6.7));
}

#[test]
fn a_picture_fills_the_view_without_being_stretched() {
    let stripes =
        RgbImage::from_fn(90, 30, |x, y| if (30..60).contains(&x) { [200, 100, y as u8 * 8] } else { [0; 3] }.into());
    for (name, format) in [("a.png", ImageFormat::Png), ("b.tga", ImageFormat::Tga), ("misnamed.jpg", ImageFormat::Bmp)]
    {
        let picture = render(name, &encode(stripes.clone(), format), "--size 60x60");
        assert_color(&picture, [2, 0], [200, 100, 0]);
        assert_color(&picture, [57, 59], [200, 100, 232]);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_told_why() {
    let (document, bytes) = level();
    let whole = glb(&document, &bytes);
    for (name, bytes, cause) in [
        ("a.glb", whole[..whole.len() / 2].to_vec(), "cut short"),
        ("a.glb", b"glTF\x02\0\0\0\x03\0\0\0".to_vec(), "cut short"),
        ("a.glb", b"glTF\x01\0\0\0\x0c\0\0\0".to_vec(), "glTF 1"),
        ("a.gltf", Vec::new(), "not glTF 2"),
        ("a.fbx", whole.clone(), "export it as a .glb"),
        ("a.txt", b"hello".to_vec(), "not a PNG, JPEG, TGA or BMP"),
        ("a.png", folder::plain_png([9; 4])[..40].to_vec(), "a.png"),
        (
            "a.glb",
            changed("/extensionsRequired", json!(["KHR_draco_mesh_compression"])),
            "needs the extension KHR_draco",
        ),
        ("a.glb", changed("/buffers/0/uri", "gone.bin".into()), "it needs gone.bin"),
        ("a.glb", changed("/buffers/0/uri", ".".into()), "not a file"),
        ("a.glb", changed("/buffers/0/uri", "%ff".into()), "it needs %ff"),
        ("a.glb", changed("/buffers/0/uri", "data:;base64,!".into()), "embedded data"),
        ("a.glb", changed("/nodes/1/children", json!([0])), "inside itself"),
        ("a.glb", changed("/nodes/1/scale", json!([1e30, 1, 1])), "m away"),
        ("a.glb", changed("/nodes/0/children", json!([])), "no triangles"),
        ("a.glb", changed("/accessors/0/count", 3.into()), "vertex that is missing"),
        ("a.glb", changed("/accessors/0/count", 4_000_000_000_u64.into()), "limit of 5000000"),
        ("a.glb", changed("/accessors/0/type", "VEC2".into()), "wrong type"),
        ("a.glb", changed("/meshes/0/primitives/0/material", 9.into()), "meshes[0].primitives[0].material"),
        ("a.glb", changed("/images/0/bufferView", 0.into()), "image 0"),
    ] {
        probe(&[(name, &bytes)], "").exits(1, cause);
    }
    mizzle(Folder::new(&[]).root(), "dump rain --backdrop gone.glb").exits(2, "cannot open gone.glb");
}

#[test]
fn no_damage_to_a_scene_makes_it_panic() {
    fn places(value: &Value, place: String, out: &mut Vec<String>) {
        match value {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, value)| places(value, format!("{place}/{key}"), out))
            }
            Value::Array(items) => (0..).zip(items).for_each(|(at, value)| places(value, format!("{place}/{at}"), out)),
            _ => out.push(place),
        }
    }
    let (mut whole, bytes) = level();
    // A small lawn is quick to survey.
    whole["nodes"][1]["scale"] = json!([1, 1, 1]);
    let mut leaves = Vec::new();
    places(&whole, String::new(), &mut leaves);
    let mut dice = Dice::new(1);
    let values = [0, 1, 2, 5, 6, 252, 5123, 5125, 1 << 32, u64::MAX].map(Value::from);
    let values = [&values[..], &["MAT4".into(), Value::Null]].concat();
    for place in leaves.iter().cycle().take(2 * leaves.len()) {
        let (mut document, value) = (whole.clone(), dice.pick(&values));
        *document.pointer_mut(place).unwrap() = value.clone();
        let ran = probe(&[("a.glb", &glb(&document, &bytes))], "");
        assert!(ran.status == Some(0) || ran.err.contains("as a backdrop: "), "{place} = {value}: {}", ran.err);
    }
}
