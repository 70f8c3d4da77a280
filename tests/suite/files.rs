//! Files as people save them give what clean ones give.

use image::{DynamicImage, ImageFormat, RgbaImage};
use mizzle::{Engine, Mesh, Pack, View};

use crate::support::folder::{Folder, encode, plain_png};
use crate::support::screen::Screen;
use crate::support::*;

const BOM: &str = "\u{FEFF}";
const SCRIPT: &str =
    "-- café\nlocal e = effect { about = 'Pluie d’été' }\nfunction e.draw() quad { pos = vec2(1, 2) } end\nreturn e\n";
const MANIFEST: &str =
    "# café\nformat = 1\n\n[weather.\"été\"]\nwind = [1, 2.5, 3]\nlayers = [\n  { effect = \"test\" },\n]\n";

fn saved_forms(text: &str) -> [String; 5] {
    let crlf = text.replace('\n', "\r\n");
    [BOM.to_owned() + text, BOM.to_owned() + &crlf, crlf, text.trim_end().into(), text.replace('\n', " \t\n") + "\n\n"]
}

fn open(script: impl Into<Vec<u8>>, manifest: impl Into<Vec<u8>>) -> Engine {
    let files = [("effects/test.lua", script.into()), ("effects/pack.toml", manifest.into())];
    let mut engine = Engine::new(Pack::empty().overlay_memory(files), limits());
    let _ = engine.set_weather("été", 0);
    engine.update(0);
    engine
}

#[test]
fn marks_line_ends_and_accents_change_nothing() {
    let mut clean = open(SCRIPT, MANIFEST);
    for (script, manifest) in saved_forms(SCRIPT).into_iter().zip(saved_forms(MANIFEST)) {
        let mut engine = open(script, manifest);
        assert_quiet(&engine);
        assert_eq!((seen(&mut engine), engine.wind()), (seen(&mut clean), [1.0, 2.5, 3.0]));
        assert_eq!(engine.effect_info("test").unwrap().about, "Pluie d’été");
    }
    for script in saved_forms(&SCRIPT.replace("pos", "poss")) {
        let told = assert_told(
            &mut {
                let mut engine = open(script, MANIFEST);
                seen(&mut engine);
                engine
            },
            "test.lua:3: ",
        );
        assert!(told.excerpt.unwrap().ends_with("end"));
    }
}

#[test]
fn comments_may_be_in_an_old_code_page() {
    for comment in [&b"-- \xBA\xF1\xB0\xA1 \xBF\xC2\xB4\xD9\r\n"[..], b"--[[ d\xE9j\xE0 vu ]]"] {
        assert_eq!(seen(&mut open([comment, SCRIPT.as_bytes()].concat(), MANIFEST)).len(), 1);
    }
}

#[test]
fn utf_16_and_a_legacy_pack_toml_are_refused_by_name() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| (BOM.to_owned() + text).encode_utf16().flat_map(order).collect::<Vec<u8>>();
        assert_told(&mut open(wide(SCRIPT), MANIFEST), "UTF-16");
        assert_told(&mut open(SCRIPT, wide(MANIFEST)), "UTF-16");
    }
    assert_told(&mut open(SCRIPT, *b"# caf\xE9"), "pack.toml:1: the file is not UTF-8");
}

fn showing(path: &str) -> String {
    effect("", &format!("function e.draw() fill {{ texture = texture([[{path}]], {{ filter = 'nearest' }}) }} end"))
}

#[test]
fn a_texture_is_found_however_its_path_is_spelt() {
    for (file, path) in [
        ("assets/effect/rain.png", r"Effect\RAIN.png"),
        ("assets/Effect/Rain.PNG", "./effect//rain.png"),
        ("assets/이펙트/빗 방울.png", r"이펙트\빗 방울.PNG"),
        ("Assets/ÉTÉ.png", "été.png"),
        ("assets/cafe\u{301}.png", "caf\u{e9}.png"),
        ("assets/\u{d55c}.png", "\u{1112}\u{1161}\u{11ab}.png"),
    ] {
        let folder = Folder::new(&[("effects/test.LUA", &showing(path))]);
        folder.write(file, plain_png([255; 4]));
        let mut engine = folder.engine();
        engine.play("test").unwrap();
        engine.update(0);
        assert_eq!(seen(&mut engine).len(), 1);
        assert_quiet(&engine);
    }
}

fn with_texture(name: &str, file: Vec<u8>) -> Engine {
    let files = [("effects/test.lua".into(), showing(name).into_bytes()), (format!("assets/{name}"), file)];
    let mut engine = Engine::new(Pack::empty().overlay_memory::<String, _>(files), limits());
    engine.play("test").unwrap();
    engine.update(0);
    engine
}

#[track_caller]
fn assert_decodes(name: &str, file: Vec<u8>, wanted: &RgbaImage, tolerance: u8) {
    let (mut engine, mut mesh) = (with_texture(name, file), Mesh::default());
    engine.frame(&View::flat([8, 8])).tessellate(&mut mesh);
    assert_quiet(&engine);
    let (size, pixels) = mesh.new_textures()[0].levels().next().unwrap();
    assert_eq!(size, [wanted.width(), wanted.height()]);
    assert!(pixels.iter().zip(wanted.iter()).all(|(a, b)| a.abs_diff(*b) <= tolerance), "{name}: {pixels:?}");
}

/// Five by three, with every pixel different.
fn picture() -> RgbaImage {
    RgbaImage::from_fn(5, 3, |x, y| [100 + x as u8 * 8, 90 + y as u8 * 9, 70, 255].into())
}

#[test]
fn png_bmp_and_jpeg_are_read_in_their_usual_forms() {
    let (colour, grey) = (DynamicImage::from(picture()), DynamicImage::from(picture()).grayscale());
    assert_decodes("a.png", encode(colour.to_rgba16(), ImageFormat::Png), &picture(), 0);
    assert_decodes("a.png", encode(grey.to_luma8(), ImageFormat::Png), &grey.to_rgba8(), 0);
    assert_decodes("a.png", encode(grey.to_luma_alpha16(), ImageFormat::Png), &grey.to_rgba8(), 0);
    assert_decodes("a.BMP", encode(colour.to_rgb8(), ImageFormat::Bmp), &picture(), 0);
    assert_decodes("a.bmp", encode(grey.to_luma8(), ImageFormat::Bmp), &grey.to_rgba8(), 0);
    assert_decodes("a.jpg", encode(colour.to_rgb8(), ImageFormat::Jpeg), &picture(), 12);
    assert_decodes("misnamed.tga", encode(picture(), ImageFormat::Png), &picture(), 0);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[255, 0, 0, 0, 0, 255]);
    encoder.set_trns(&[128]);
    encoder.write_header().unwrap().write_image_data(&[1, 0]).unwrap();
    assert_decodes("a.png", file, &RgbaImage::from_raw(2, 1, vec![0, 0, 255, 255, 255, 0, 0, 128]).unwrap(), 0);
}

#[test]
fn tga_is_read_from_any_origin_packed_with_a_palette_or_with_no_alpha_declared() {
    let bgr = |x: u32, y: u32| [2, 1, 0].map(|part| picture().get_pixel(x, y)[part]);
    let header = |kind: u8, bits: u8, descriptor: u8| {
        let (has_map, entries, entry_bits) = if kind % 8 == 1 { (1, 15, 24) } else { (0, 0, 0) };
        vec![0, has_map, kind, 0, 0, entries, 0, entry_bits, 0, 0, 0, 0, 5, 0, 3, 0, bits, descriptor]
    };
    for origin in [0x00, 0x10, 0x20, 0x30] {
        let order = (0..15).map(|at| {
            (if origin & 0x10 == 0 { at % 5 } else { 4 - at % 5 }, if origin & 0x20 == 0 { 2 - at / 5 } else { at / 5 })
        });
        let pixels: Vec<[u8; 3]> = order.map(|(x, y)| bgr(x, y)).collect();
        let each = |write: fn(&[u8; 3]) -> Vec<u8>| pixels.iter().flat_map(write).collect::<Vec<u8>>();
        for file in [
            [header(2, 24, origin), pixels.concat()].concat(),
            [header(10, 24, origin), each(|bgr| [&[0x80], &bgr[..]].concat())].concat(),
            [header(1, 8, origin), pixels.concat(), (0..15).collect()].concat(),
            [header(2, 32, origin), each(|bgr| [&bgr[..], &[0]].concat())].concat(),
            [header(2, 32, origin | 8), each(|bgr| [&bgr[..], &[255]].concat())].concat(),
        ] {
            assert_decodes("a.tga", file, &picture(), 0);
        }
    }
}

#[test]
fn alpha_is_kept_whatever_the_header_says_unless_it_is_all_zero() {
    let faded = RgbaImage::from_fn(5, 3, |x, y| [200, 100, 50, (x * 50 + y) as u8 + 1].into());
    let mut undeclared = encode(faded.clone(), ImageFormat::Tga);
    undeclared[17] &= 0xF0;
    assert_decodes("a.tga", undeclared, &faded, 0);
    assert_decodes("a.bmp", encode(faded.clone(), ImageFormat::Bmp), &faded, 0);

    let mut clear = picture();
    clear.pixels_mut().for_each(|pixel| pixel[3] = 0);
    assert_decodes("a.tga", encode(clear.clone(), ImageFormat::Tga), &picture(), 0);
    assert_decodes("a.bmp", encode(clear, ImageFormat::Bmp), &picture(), 0);
}

#[test]
fn a_file_that_is_no_picture_of_ours_is_named_for_what_it_is() {
    for (name, start, cause) in [
        ("a.dds", "DDS |", "a DDS file"),
        ("a.tga", "DDS |", "a DDS file"),
        ("a.psd", "8BPS", "a Photoshop file"),
        ("a.png", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ] {
        let mut engine = Folder::new(&[("test", &showing(name)), (&format!("assets/{name}"), start)]).played();
        assert_told(&mut engine, cause);
    }
}

#[test]
fn a_missing_broken_or_oversized_texture_is_reported_and_shows_a_placeholder() {
    let mut enormous = encode(picture(), ImageFormat::Tga);
    enormous[12..16].fill(0xFF);
    let mut missing = engine(&[("test", &showing("nowhere.png"))]);
    missing.play("test").unwrap();
    missing.update(0);
    for (mut engine, cause) in [
        (missing, "there is no texture `nowhere.png`"),
        (with_texture("a.png", plain_png([255; 4])[..50].to_vec()), "`a.png` cannot be used"),
        (with_texture("a.png", Vec::new()), "`a.png` cannot be used"),
        (with_texture("a.tga", enormous), "`texture_size` limit"),
    ] {
        engine.frame(&View::flat([32, 32]));
        let picture = Screen::new().shoot(&mut engine, &View::flat([32, 32]));
        assert!(picture.pixels().any(|pixel| pixel.0 == [255, 0, 255]), "{cause}");
        assert_eq!(assert_told(&mut engine, cause).line, Some(2));
    }
}

#[test]
fn a_mod_replaces_an_effect_however_it_spells_the_name() {
    let mut engine = engine(&[(
        "effects/Rain.lua",
        &effect("about = 'mine', params = { speed = 1, length = 1 }", "function e.init() error('oops') end"),
    )]);
    assert!(engine.effects().any(|name| name == "rain") && engine.effects().all(|name| name != "Rain"));
    assert_eq!(["rain", "Rain"].map(|name| engine.effect_info(name).unwrap().about), ["mine"; 2]);
    engine.set_weather("storm", 0).unwrap();
    engine.update(0);
    assert_told(&mut engine, "effects/Rain.lua:2");
}

#[test]
#[cfg(unix)]
fn links_are_followed_inside_the_pack_and_reported_outside_it() {
    use std::os::unix::fs::symlink;
    let script = effect("", "local x = require 'lib/x' function e.draw() quad { pos = vec2(x, 0) } end");
    let versions = [1, 2].map(|x| {
        let folder = Folder::new(&[("real/test.lua", &script), ("modules/x.lua", &format!("return {x}"))]);
        symlink("real", folder.root().join("effects"))
            .and(symlink("../modules", folder.root().join("real/lib")))
            .unwrap();
        symlink("..", folder.root().join("real/round")).unwrap();
        folder
    });
    let outside = Folder::new(&[]);
    let link = outside.root().join("pack");
    symlink(versions[0].root(), &link).unwrap();
    let mut engine = Engine::new(Pack::empty().overlay_dir(&link).unwrap(), limits());
    engine.play("test").unwrap();
    engine.update(0);
    assert_eq!(positions(&mut engine)[0].x, 1.0);
    std::fs::remove_file(&link).and(symlink(versions[1].root(), &link)).unwrap();
    engine.reload();
    assert_eq!(positions(&mut engine)[0].x, 2.0);
    assert_quiet(&engine);

    symlink(versions[0].root().join("real"), outside.root().join("effects")).unwrap();
    assert_told(&mut outside.engine(), "effects: warning: this is a link to a folder outside the pack");
    programs::mizzle(outside.root(), "check").exits(1, "outside the pack").exits(1, "nothing to check");
}

#[test]
fn a_lone_scripts_modules_are_found_beside_crowded_folders() {
    let folder = Folder::new(&[("test.lua", &effect("", "require 'lib/x' texture 'art/a.png'")), ("lib/x.lua", "")]);
    folder.write("art/a.png", plain_png([255; 4]));
    for crowded in [".git", "zz"] {
        folder.write(&format!("{crowded}/first.txt"), "");
        (0..21_000).for_each(|number| std::fs::write(folder.root().join(format!("{crowded}/{number}")), "").unwrap());
        let mut engine = Engine::new(Pack::empty().overlay_flat_dir(folder.root()).unwrap(), limits());
        engine.effect_info("test").unwrap();
        assert!(crowded == "zz" || engine.problems().count() == 0);
    }
}

#[test]
fn a_sheet_leaves_out_its_margin_and_spacing_or_says_that_they_do_not_fit() {
    // Frames of 4 pixels, in green and blue, amid red.
    let is_frame = |at: u32| (2..6).contains(&at) || (9..13).contains(&at);
    let paint = |x: u32, y: u32| {
        if is_frame(x) && is_frame(y) {
            [0, 100 + 100 * (x / 8) as u8, 100 + 100 * (y / 8) as u8, 255]
        } else {
            [255, 0, 0, 255]
        }
        .into()
    };
    let tiles = crate::support::folder::encode(image::RgbaImage::from_fn(15, 15, paint), image::ImageFormat::Png);
    let play = |gaps: &str| {
        let body = format!(
            "function e.draw() fill {{ texture = texture('tiles.png', {{ columns = 2, rows = 2, {gaps} }}), frame = 1 }} end"
        );
        let mut engine = mizzle::Engine::new(
            pack(&[("test", &effect("", &body))]).overlay_memory([("assets/tiles.png", tiles.clone())]),
            limits(),
        );
        engine.play("test").unwrap();
        engine.update(0);
        engine
    };
    for picture in
        crate::support::screen::every_way(&mut play("margin = 2, spacing = 3"), &mizzle::View::flat([16, 16]))
    {
        picture.pixels().for_each(|pixel| crate::support::pictures::assert_color(pixel.0, [0, 200, 100]));
    }
    for gaps in ["margin = 2, spacing = 2", "margin = 4000"] {
        let mut engine = play(gaps);
        seen(&mut engine);
        assert_told(&mut engine, "2 columns and 2 rows, with a margin of");
    }
}

#[test]
fn a_photo_stands_the_way_up_that_its_file_says() {
    use image::ImageEncoder;
    // Little-endian TIFF with one entry: orientation 6, a quarter turn to the right.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let left_is_red = image::RgbImage::from_fn(32, 16, |x, _| if x < 16 { [255, 0, 0] } else { [0, 0, 255] }.into());
    let mut photo = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut photo, 100);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.encode_image(&left_is_red).unwrap();
    let folder = Folder::new(&[("test", &effect("", "function e.draw() fill { texture = texture 'photo.jpg' } end"))]);
    folder.write("assets/photo.jpg", photo);
    let picture = crate::support::screen::Screen::new().shoot(&mut folder.played(), &mizzle::View::flat([8, 8]));
    assert!([1, 6].iter().all(|&x| picture.get_pixel(x, 1)[0] > 200 && picture.get_pixel(x, 6)[2] > 200));
}

#[test]
fn a_damaged_png_is_told_in_plain_words() {
    let folder = Folder::new(&[("test", &effect("", "local T = texture 'bad.png'"))]);
    let mut png = plain_png([9; 4]);
    let at = png.windows(4).position(|name| name == b"IDAT").unwrap();
    png[at + 8] ^= 0xFF;
    folder.write("assets/bad.png", png);
    let mut engine = folder.engine();
    engine.play("test").unwrap();
    assert!(!assert_told(&mut engine, "it is damaged or cut short").message.contains('{'));
}
