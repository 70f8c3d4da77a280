//! Packs as one file.

use std::io::{Cursor, Write};

use mizzle::{Engine, ErrorKind, Pack};
use zip::write::SimpleFileOptions;

use crate::support::folder::{Folder, plain_png};
use crate::support::programs::mizzle;
use crate::support::*;

fn script() -> Vec<u8> {
    effect("", "function e.draw() quad { pos = vec3(0, 0, 0), texture = texture 'grün.png' } end").into()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites bytes in each entry of the central directory.
fn patched(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let starts: Vec<usize> = (0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")).collect();
    starts.iter().for_each(|start| zip[start + offset..][..bytes.len()].copy_from_slice(bytes));
    zip
}

const FLAGS: usize = 8;
const METHOD: usize = 10;
const SIZE_UNPACKED: usize = 24;

fn played(zip: Vec<u8>) -> Engine {
    let mut engine = Engine::new(Pack::empty().overlay_zip(zip).unwrap(), limits());
    engine.play("test").unwrap();
    engine.update(0);
    seen(&mut engine);
    engine
}

#[test]
fn zips_as_people_make_them_are_the_same_pack() {
    let (script, png) = (script(), plain_png([0, 255, 0, 255]));
    for [lua, picture] in [
        ["effects/test.lua", "assets/grün.png"],
        ["my pack/v2/effects/test.lua", "my pack/v2/assets/gru\u{308}n.png"],
        ["Pack\\Effects\\test.lua", "Pack\\Assets\\GRÜN.PNG"],
        ["./effects/test.lua", "/assets/grün.png"],
        ["loose/test.lua", "loose/grün.png"],
    ] {
        let clutter = [
            "__MACOSX/effects/._test.lua",
            "../effects/out.lua",
            "effects/../../up.lua",
            ".git/effects/old.lua",
            "notes.txt",
        ];
        let files: Vec<(&str, &[u8])> =
            clutter.map(|name| (name, &b"oops"[..])).into_iter().chain([(lua, &*script), (picture, &*png)]).collect();
        for bytes in [zip(&files), patched(zip(&files), FLAGS, &[0, 0])] {
            let engine = played(bytes);
            assert_eq!(engine.effects().collect::<Vec<_>>(), ["test"], "{lua}");
            assert_quiet(&engine);
        }
    }
}

#[test]
fn a_bad_zip_is_refused_with_its_cause() {
    let good = zip(&[("effects/test.lua", &script())]);
    let refusal = |bytes: &[u8]| Pack::empty().overlay_zip(bytes).unwrap_err();
    (0..good.len()).for_each(|length| assert!(refusal(&good[..length]).to_string().contains("cut short")));
    for (bytes, cause) in [
        (patched(good.clone(), FLAGS, &[1, 0]), "needs a password"),
        (patched(good.clone(), METHOD, &[14, 0]), "not compressed with Deflate"),
        (zip(&[("notes.txt", b"")]), "holds no pack"),
        (zip(&[("a/effects/a.lua", b""), ("b/effects/b.lua", b"")]), "two packs, `a` and `b`"),
    ] {
        assert!(refusal(&bytes).to_string().contains(cause), "{}", refusal(&bytes));
    }
    assert_eq!(refusal(&patched(good.clone(), SIZE_UNPACKED, &[0, 0, 0, 0x70])).kind(), ErrorKind::Limit);
    assert!(refusal(&patched(good, SIZE_UNPACKED, &[9, 0, 0, 0])).to_string().contains("is damaged"));
}

#[test]
fn no_damage_to_a_zip_panics() {
    let (good, mut dice) = (zip(&[("effects/test.lua", &script()), ("effects/pack.toml", b"")]), Dice::new(1));
    let opens = |_: &u32| {
        let mut bytes = good.clone();
        (0..3).for_each(|_| bytes[dice.below(good.len())] = dice.pick(&[0, 1, 0x7F, 0xFF]));
        Pack::empty().overlay_zip(bytes).is_ok_and(|pack| pack.read("effects/test.lua", 999).is_ok())
    };
    assert!((1..2000).contains(&(0..2000).filter(opens).count()));
}

#[test]
fn the_program_writes_a_zip_that_every_command_opens() {
    let (folder, elsewhere) = (Folder::new(&[("notes.txt", ""), ("effects/.test.lua.swp", "")]), Folder::new(&[]));
    folder.write("test", script());
    folder.write("assets/grün.png", plain_png([0, 255, 0, 255]));
    mizzle(folder.root(), "pack -o out.zip").exits(0, "with 1 effect");
    let bytes = std::fs::read(folder.path("out.zip")).unwrap();
    assert_eq!(zip::ZipArchive::new(Cursor::new(&bytes)).unwrap().len(), 2);
    elsewhere.write("mine.zip", &bytes);
    elsewhere.write("short.zip", &bytes[..99]);

    let from_folder = mizzle(folder.root(), "dump test --time 0").succeeds().out;
    for args in ["dump test --time 0 --pack mine.zip", "dump mine.zip --time 0"] {
        assert_eq!(mizzle(elsewhere.root(), args).succeeds().out, from_folder);
    }
    mizzle(elsewhere.root(), "check mine.zip").exits(0, "checked 1 effect: all is well");
    mizzle(elsewhere.root(), "list --pack short.zip").exits(2, "cut short");
    mizzle(elsewhere.root(), "pack").exits(2, "name one folder");
}

#[test]
fn a_pack_with_an_error_is_not_written() {
    let folder = Folder::new(&[
        ("base/effects/lib/tint.lua", "return '#ff0000'"),
        (
            "top/effects/dusk.lua",
            "local e = effect {} local tint = require 'lib/tint'\nfunction e.draw() fill { color = tint } end return e",
        ),
    ]);
    mizzle(folder.root(), "pack top").exits(1, "top/effects/dusk.lua:1");
    assert!(!folder.path("top.zip").exists());
    mizzle(folder.root(), "pack top --pack base").exits(0, "with 1 effect");
    assert!(folder.path("top.zip").exists());
}

#[test]
fn a_zip_with_any_one_byte_changed_is_refused_or_is_still_whole() {
    let whole = zip(&[("effects/test.lua", &script())]);
    for at in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x10;
        if let Ok(pack) = Pack::empty().overlay_zip(damaged) {
            assert_eq!(pack.read("effects/test.lua", 1 << 20).ok(), Some(script()), "byte {at}");
        }
    }
}
