//! Memory, and the cost of a save, follow what is playing.

use std::sync::{Arc, Mutex};

use image::{ImageFormat, RgbaImage};
use mizzle::{Engine, Files, Pack, View};

use crate::support::folder::{encode, plain_png};
use crate::support::*;

/// Files that tell what was read, and can refuse.
#[derive(Clone, Default)]
struct Archive(Arc<Mutex<Shelves>>);

#[derive(Default)]
struct Shelves {
    files: std::collections::BTreeMap<String, Vec<u8>>,
    reads: Vec<String>,
    is_locked: bool,
}

impl Archive {
    fn put(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.0.lock().unwrap().files.insert(path_of(name), bytes.into());
    }

    fn take_reads(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap().reads)
    }
}

impl Files for Archive {
    fn list(&self) -> Vec<String> {
        self.0.lock().unwrap().files.keys().cloned().collect()
    }

    fn read(&self, path: &str, _: usize) -> std::io::Result<Vec<u8>> {
        let mut shelves = self.0.lock().unwrap();
        shelves.reads.push(path.into());
        if shelves.is_locked {
            Err(std::io::ErrorKind::PermissionDenied.into())
        } else {
            Ok(shelves.files[path].clone())
        }
    }
}

fn play_through(engine: &mut Engine, name: &str) -> Vec<Seen> {
    let handle = engine.play(name).unwrap();
    engine.update(0);
    let drawn = seen_in(engine, &View::flat([8, 8]));
    engine.update(0.2);
    assert!(!engine.is_playing(handle));
    drawn
}

/// Thirty one-shots, each with a texture of a third of a mebibyte, and room for six of those.
fn gallery() -> (Engine, Archive) {
    let (archive, mut limits) = (Archive::default(), limits());
    for number in 0..30 {
        let body = format!("local own = texture '{number}.png' function e.draw() fill {{ texture = own }} end");
        archive.put(&format!("e{number}"), effect("duration = 0.1", &body));
        archive.put(&format!("assets/{number}.png"), encode(RgbaImage::new(256, 256), ImageFormat::Png));
    }
    limits.texture_memory = 2200 << 10;
    (Engine::new(Pack::empty().overlay(archive.clone()), limits), archive)
}

#[test]
fn idle_textures_make_way_the_least_recently_used_first() {
    let (mut engine, archive) = gallery();
    (0..30).for_each(|number| assert_eq!(play_through(&mut engine, &format!("e{number}")).len(), 1));
    archive.take_reads();
    play_through(&mut engine, "e29");
    play_through(&mut engine, "e0");
    assert_eq!(archive.take_reads(), ["assets/0.png"]);
    assert_eq!(engine.take_diagnostics(), []);
}

#[test]
fn a_texture_that_did_not_fit_is_loaded_when_there_is_room() {
    let (mut engine, _) = gallery();
    (0..6).for_each(|number| _ = engine.play(&format!("e{number}")).unwrap());
    let last = engine.play("e6").unwrap();
    engine.instance(last).set_duration(99);
    assert_told(&mut engine, "`texture_memory` limit");
    run(&mut engine, 1.0, 20.0);
    assert_quiet(&engine);
}

#[test]
fn of_hundreds_of_effects_once_played_only_the_last_are_held_or_reloaded() {
    let archive = Archive::default();
    let body = "local size, hoard = require 'lib/size', string.rep('x', 1e5)
                function e.draw() quad { pos = vec2(size, #hoard) } end";
    (0..400).for_each(|number| archive.put(&format!("e{number}"), effect("duration = 0.1", body)));
    archive.put("lib/size", "return 1");
    let mut engine = Engine::new(Pack::empty().overlay(archive.clone()), limits());
    let held = [0..200, 200..400].map(|numbers| {
        numbers.for_each(|number| _ = play_through(&mut engine, &format!("e{number}")));
        allocations::held()
    });
    // Their hoards alone would be 20 MB.
    assert!(held[1] - held[0] < 2 << 20, "{held:?}");

    archive.put("lib/size", "return 2");
    archive.take_reads();
    engine.reload();
    assert!(archive.take_reads().len() <= 16);
    for name in ["e399", "e380", "e0"] {
        assert_eq!(play_through(&mut engine, name)[0].pos.x, 2.0, "{name}");
    }
}

#[test]
fn a_stopped_script_gives_its_memory_back_and_its_particles_play_on() {
    for keeper in ["hoard", "fx.state"] {
        let (mut engine, _) = play(
            "",
            &format!(
                "local hoard = {{}}
                 e:emitter('a', {{ rate = 9, life = 9 }}, function(p) quad {{ pos = p.origin, texture = texture 'dot.png' }} end)
                 function e.update(fx) table.insert({keeper}, string.rep('x', 4e6) .. fx.ticks) end"
            ),
        );
        let held = allocations::held();
        run(&mut engine, 2.0, 20.0);
        assert_told(&mut engine, "script_memory");
        assert!(allocations::held() - held < 2 << 20, "{keeper}");
        assert_eq!(seen(&mut engine)[0].texture.as_deref(), Some("dot.png"));
    }
}

#[test]
fn a_read_that_fails_for_a_while_is_tried_again_ever_less_often() {
    let archive = Archive::default();
    let script =
        |x: u32| effect("", &format!("function e.draw() quad {{ pos = vec2({x}, 0), texture = texture 'a.png' }} end"));
    archive.put("test", script(1));
    archive.put("assets/a.png", plain_png([255; 4]));
    archive.put("effects/pack.toml", "");
    let mut engine = Engine::new(Pack::empty().overlay(archive.clone()), limits());
    engine.play("test").unwrap();
    engine.update(0);
    seen(&mut engine);

    archive.put("test", script(2));
    archive.0.lock().unwrap().is_locked = true;
    engine.reload();
    archive.take_reads();
    run(&mut engine, 1.0, 100.0);
    assert!((3..=30).contains(&archive.take_reads().len()));
    assert_eq!((engine.problems().count(), engine.take_diagnostics().len()), (3, 3));

    archive.0.lock().unwrap().is_locked = false;
    run(&mut engine, 1.0, 100.0);
    assert_quiet(&engine);
    assert_eq!(positions(&mut engine)[0].x, 2.0);
}
