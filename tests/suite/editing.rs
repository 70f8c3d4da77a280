//! Changing scripts and `pack.toml` from the real viewer.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use glam::ivec2;

use crate::support::folder::{Folder, wait_until};
use crate::support::programs::mizzle;
use crate::support::viewer::*;

const BEHIND_NUMBER: [u8; 3] = [0x3c, 0x34, 0x24];
const BEHIND_CURVE: [u8; 3] = [0x1c, 0x3c, 0x58];
const CURVE_POINT: [u8; 3] = [0xff, 0xa8, 0x40];

/// As an old Windows editor saves it. The size, 40, is its first number.
const SQUARE: &[u8] = b"\xEF\xBB\xBF-- Caf\xE9, 12 tables\r\nlocal e = effect {}\r\nlocal SIZE =\t40  \r\n\
    e:emitter('a', { burst = 1, life = math.huge }, function(p, fx)\r\n\
    quad { space = 'screen', pos = fx.screen / 2, size = SIZE,\r\ncolor = '#F00' }\r\nend)\r\nreturn e";

fn with(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|part| part == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

fn editing_text(script: &[u8]) -> Viewer {
    let folder = Folder::new(&[]);
    folder.write("test", script);
    let viewer = Viewer::open_in(folder, "test", "");
    viewer.act("key e");
    viewer
}

impl Viewer {
    fn file(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path(name)).unwrap()
    }

    #[track_caller]
    fn wait_for_square(&self, side: usize) {
        wait_until(&format!("the square is {side} wide"), || {
            self.pixels(RED).iter().filter(|pixel| pixel.x < 550).count() == side * side
        });
    }
}

#[test]
fn a_dragged_number_shows_at_once_and_is_written_on_release_and_can_be_undone() {
    let viewer = editing_text(SQUARE);
    fs::rename(viewer.folder.path("test"), viewer.folder.path("effects/real.txt")).unwrap();
    std::os::unix::fs::symlink("real.txt", viewer.folder.path("test")).unwrap();
    fs::set_permissions(viewer.folder.path("test"), PermissionsExt::from_mode(0o640)).unwrap();
    viewer.wait_for_square(40);
    let size = viewer.patches(BEHIND_NUMBER, 3)[0];

    viewer.pull(size, [150, 0]);
    viewer.wait_for_square(80);
    assert_eq!(viewer.file("test"), SQUARE);
    viewer.act("mouseup 1");
    viewer.wait_for_log("saved effects/test.lua");
    assert_eq!(viewer.file("effects/real.txt"), with(SQUARE, "40", "80"));
    assert_eq!(fs::metadata(viewer.folder.path("test")).unwrap().permissions().mode() & 0o777, 0o640);

    viewer.pull(size, [-75, 0]);
    viewer.wait_for_square(40);
    viewer.act("key Escape");
    viewer.act("mouseup 1");
    viewer.wait_for_square(80);

    viewer.act("key ctrl+z");
    viewer.wait_for_square(40);
    assert_eq!(viewer.file("test"), SQUARE);
    viewer.act("key ctrl+shift+z");
    viewer.wait_for_square(80);
    assert_eq!(viewer.file("test"), with(SQUARE, "40", "80"));
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten() {
    let viewer = editing_text(SQUARE);
    let size = viewer.patches(BEHIND_NUMBER, 3)[0];
    viewer.drag(size, [150, 0]);
    viewer.pull(size, [75, 0]);
    viewer.wait_for_square(120);
    let theirs = with(SQUARE, "40", "20");
    viewer.folder.write("test", &theirs);
    viewer.act("mouseup 1");
    viewer.wait_for_log("effects/test.lua has changed on disk, so it was left as it is");
    viewer.wait_for_square(20);

    viewer.act("key ctrl+z");
    assert_eq!(viewer.file("test"), theirs);

    fs::set_permissions(viewer.folder.path("test"), PermissionsExt::from_mode(0o444)).unwrap();
    viewer.drag(size, [150, 0]);
    viewer.wait_for_log("is read-only");
    assert_eq!(viewer.file("test"), theirs);
}

#[test]
fn a_picked_colour_is_written_in_the_form_that_it_had() {
    let viewer = editing_text(SQUARE);
    let swatch = viewer.patches(RED, 2).into_iter().find(|patch| patch.x > 550).unwrap();
    viewer.click(swatch);
    // Past the bottom of the picker's square, which is black.
    viewer.pull(ivec2(640, 450), [0, 105]);
    viewer.wait_for_square(0);
    viewer.act("mouseup 1");
    assert_eq!(viewer.file("test"), with(SQUARE, "#F00", "#000000"));
}

#[test]
fn a_typed_colour_is_written_on_enter_if_it_is_one() {
    let viewer = editing_text(SQUARE);
    viewer.click(viewer.patches(RED, 2).into_iter().find(|patch| patch.x > 550).unwrap());
    let enter = |code: &str| {
        viewer.click(ivec2(650, 290));
        viewer.act("key ctrl+a");
        viewer.act(&format!("type {code}"));
        assert_eq!(viewer.file("test"), SQUARE);
        viewer.act("key Return");
    };
    enter("#12345");
    enter("00ff7f");
    viewer.wait_for([0, 255, 127], true);
    assert_eq!(viewer.file("test"), with(SQUARE, "#F00", "#00FF7F"));
}

#[test]
fn a_curves_point_moves_between_its_neighbours() {
    let curved = with(SQUARE, "= SIZE", "= curve(0.5, { 0, 10 }, { 0.50, 20 }, { 0.9, 100 })");
    let viewer = editing_text(&curved);
    viewer.click(viewer.patches(BEHIND_CURVE, 1)[0]);
    let point = || {
        // The fourth is the target's ring.
        let mut points = viewer.patches(CURVE_POINT, 4);
        points.sort_by_key(|point| point.x);
        points[2]
    };
    // The graph is 114 pixels high, for values up to 120.
    viewer.drag(point(), [0, -38]);
    viewer.wait_for_square(60);
    assert_eq!(viewer.file("test"), with(&curved, "0.50, 20", "0.50, 60"));
    viewer.drag(point(), [165, 0]);
    assert_eq!(viewer.file("test"), with(&curved, "0.50, 20", "0.89, 60"));
}

#[test]
fn the_first_change_to_a_zipped_script_saves_a_copy_and_undo_takes_it_away() {
    let source = Folder::new(&[]);
    source.write("test", SQUARE);
    let folder = Folder::new(&[]);
    mizzle(folder.root(), &format!("pack {} -o mine.zip", source.root().display())).succeeds();
    let viewer = Viewer::open_in(folder, "test", "--pack mine.zip");
    viewer.act("key e");
    viewer.drag(viewer.patches(BEHIND_NUMBER, 3)[0], [150, 0]);
    viewer.wait_for_log("saved effects/test.lua");
    viewer.wait_for_square(80);
    assert_eq!(viewer.file("test"), with(SQUARE, "40", "80"));

    viewer.act("key ctrl+z");
    viewer.wait_for_square(40);
    assert!(!viewer.folder.path("test").exists());
}

#[test]
fn a_weather_is_saved_among_the_comments_and_then_plays_as_it_was_tuned() {
    let manifest =
        "# Ours.\n[weather.damp] # first\nlayers = [{ effect = 'test', intensity = 2 }] # thick\n\n[ids]\n7 = 'damp'\n";
    let script = with(&with(SQUARE, "{}", "{ params = { size = 1 } }"), "= SIZE", "= fx.params.size * fx.intensity");
    let folder = Folder::new(&[("effects/pack.toml", manifest)]);
    folder.write("test", script);
    let viewer = Viewer::open_in(folder, "damp", "--intensity 1.5 --set size=10");
    viewer.wait_for_square(30);
    viewer.act("key ctrl+s");
    viewer.wait_for_log("saved the weather damp in effects/pack.toml");
    let saved = manifest.replace("= 2 }", "= 3, params = { size = 10 } }");
    assert_eq!(String::from_utf8(viewer.file("effects/pack.toml")).unwrap(), saved);
    viewer.wait_for_square(30);

    for (name, told) in [("rain", "an effect is called rain"), ("wet", "saved the weather wet")] {
        viewer.click(ivec2(700, 84));
        viewer.act("key ctrl+a");
        viewer.act(&format!("type {name}\r"));
        viewer.wait_for_log(told);
    }
    viewer.wait_for_title("wet");
    viewer.wait_for_square(30);
    assert!(viewer.file("effects/pack.toml").starts_with(saved.split("\n[ids]").next().unwrap().as_bytes()));
    mizzle(viewer.folder.root(), "check").exits(0, "all is well");

    viewer.act("key ctrl+z");
    viewer.wait_for_title("damp");
}

#[test]
fn a_weather_saved_where_there_is_no_pack_starts_one() {
    let viewer = Viewer::open_in(Folder::new(&[]), "fireflies", "--wind 1,0,0");
    viewer.act("key ctrl+s");
    viewer.wait_for_title("my_fireflies");
    let list = &mizzle(viewer.folder.root(), "list --json").succeeds().json()[0];
    let saved = list["weathers"].as_array().unwrap().iter().find(|weather| weather["name"] == "my_fireflies").unwrap();
    assert_eq!(saved["wind"], serde_json::json!([1.0, 0.0, 0.0]));
}
