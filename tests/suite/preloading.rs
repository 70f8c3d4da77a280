//! A preloaded effect has nothing left to do when it is first played.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::Vec3;
use mizzle::{Engine, Files, Mesh, Pack};

use crate::support::folder::{Folder, plain_png};
use crate::support::pictures::lit_pixels;
use crate::support::screen::Screen;
use crate::support::*;

/// A parent that counts its plays in a local, and its child.
struct Counted(Arc<AtomicUsize>);

impl Files for Counted {
    fn list(&self) -> Vec<String> {
        ["effects/parent.lua", "effects/child.lua", "assets/red.png"].map(Into::into).into()
    }

    fn read(&self, path: &str, _: usize) -> std::io::Result<Vec<u8>> {
        self.0.fetch_add(1, Relaxed);
        let parent = "local plays = 0 function e.init(fx) plays += 1 fx:event('play ' .. plays) fx:play('child', { delay = 1 }) end";
        Ok(match path {
            "effects/parent.lua" => effect("", parent).into(),
            "effects/child.lua" => {
                effect("", "function e.draw(fx) quad { pos = fx.origin, texture = texture 'red.png' } end").into()
            }
            _ => plain_png([255, 0, 0, 255]),
        })
    }
}

#[test]
fn another_thread_reads_the_files_of_an_effect_and_its_children_and_leaves_no_trace_of_rehearsing() {
    let reads = Arc::new(AtomicUsize::new(0));
    let (mut engine, mut mesh) =
        (Engine::new(Pack::empty().overlay(Counted(reads.clone())), limits()), Mesh::default());
    let mut preload = engine.start_preload("parent").unwrap();
    assert_eq!(reads.load(Relaxed), 0);
    std::thread::scope(|scope| drop(scope.spawn(|| preload.run())));
    assert_eq!(reads.swap(0, Relaxed), 3);
    engine.finish_preload(preload);
    engine.frame(&looking_at(Vec3::ZERO)).tessellate(&mut mesh);
    let texture = mesh.new_textures()[0].id();

    let parent = engine.play("parent").unwrap();
    assert_eq!(run(&mut engine, 1.5, 10.0), ["play 1"]);
    engine.frame(&looking_at(Vec3::ZERO)).tessellate(&mut mesh);
    assert_eq!((reads.load(Relaxed), mesh.new_textures().len(), mesh.batches().len()), (0, 0, 1));

    engine.instance(parent).kill();
    engine.unload("parent");
    engine.frame(&looking_at(Vec3::ZERO)).tessellate(&mut mesh);
    assert_eq!(mesh.freed_textures(), [texture]);
    assert_quiet(&engine);
}

#[test]
fn a_renderer_builds_the_shaders_beforehand_and_draws_nothing_with_them() {
    let view = looking_at(Vec3::ZERO);
    for name in ["fireball", "storm", "shield"] {
        let (mut engine, mut screen) = (engine(&[]), Screen::new());
        engine.preload(name).unwrap();
        assert!(screen.shoot_each(&mut engine, &view).iter().all(|picture| lit_pixels(picture) == 0));
        let ready = screen.renderer.stats();
        screen.shoot(&mut engine, &view);
        assert!(ready.shaders_compiled > 2 && screen.renderer.stats().draw_calls == 0);

        engine.set_weather(name, 0).unwrap();
        engine.instance(mizzle::Handle::WEATHER).set_target([3.0, 0.0, 0.0]);
        for _ in 0..6 {
            engine.update(0.25);
            screen.shoot(&mut engine, &view);
        }
        assert_eq!(screen.renderer.stats().shaders_compiled, ready.shaders_compiled, "{name}");
    }
}

#[test]
fn what_an_effect_draws_only_on_a_signal_is_built_beforehand_too() {
    let (mut engine, mut screen, view) = (engine(&[]), Screen::new(), looking_at(Vec3::ZERO));
    ["atmosphere", "storm", "snow"].iter().for_each(|name| engine.preload(name).unwrap());
    screen.shoot(&mut engine, &view);
    let ready = screen.renderer.stats().shaders_compiled;

    engine.play("atmosphere").unwrap();
    engine.set_weather("storm", 0).unwrap();
    while engine.signal("flash") == 0.0 {
        engine.update(0.1);
    }
    screen.shoot(&mut engine, &view);
    // The ground is first wet and snowy, and then only snowy.
    engine.set_weather("snow", 0).unwrap();
    for seconds in [0.5, 100.0] {
        engine.skip(seconds);
        screen.shoot(&mut engine, &view);
    }
    assert_eq!(screen.renderer.stats().shaders_compiled, ready);
}

#[test]
fn a_fault_is_told_once_and_a_save_during_the_preload_is_not_lost() {
    let folder = Folder::new(&[("test", &effect("", "oops("))]);
    let mut engine = folder.engine();
    assert!(engine.preload("tset").unwrap_err().to_string().contains("did you mean `test`"));
    engine.preload("test").unwrap();
    assert_told(&mut engine, "effects/test.lua");

    let quad_at = |x| effect("", &format!("function e.draw() quad {{ pos = vec3({x}, 0, 0) }} end"));
    folder.write("other", quad_at(1));
    engine.reload();
    let mut preload = engine.start_preload("other").unwrap();
    preload.run();
    folder.write("other", quad_at(2));
    engine.reload();
    engine.finish_preload(preload);
    engine.play("other").unwrap();
    engine.update(0);
    assert_eq!(positions(&mut engine), [Vec3::X * 2.0]);
}
