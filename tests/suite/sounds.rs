//! `fx:sound`, `p:sound` and the list of what should be sounding.

use std::io::Cursor;

use glam::Vec3;
use mizzle::{Engine, Handle};

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::*;

const RATE: u32 = 8000;
const HUM: &str = "function e.init(fx) fx.state.hum = fx:sound('tone.wav', { loop = true }) end";

/// A WAV file of 500 Hz, at half of full scale.
pub fn tone(frames: u32) -> Vec<u8> {
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for frame in 0..frames {
        writer.write_sample(((frame as f32 / 16.0 * std::f32::consts::TAU).sin() * 16384.0) as i16).unwrap();
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// `tone.wav` lasts a second.
fn folder_with(body: &str) -> Folder {
    let folder = Folder::new(&[("test", &effect("tick = 0.1", body))]);
    folder.write("assets/tone.wav", tone(RATE));
    folder
}

fn listening(folder: &Folder) -> (Engine, Handle) {
    let mut engine = folder.engine();
    engine.set_sound(true);
    engine.set_listener(Vec3::ZERO, Vec3::X);
    let handle = engine.play("test").unwrap();
    engine.update(0);
    (engine, handle)
}

#[test]
fn a_sound_waits_for_its_delay_and_lasts_by_its_pitch() {
    let folder = folder_with("function e.init(fx) fx:sound('tone.wav', { delay = 1, pitch = 2, volume = 0.5 }) end");
    let (mut engine, _) = listening(&folder);
    run(&mut engine, 0.9, 10.0);
    assert!(engine.sounds().is_empty());
    run(&mut engine, 0.3, 10.0);
    let [sound] = engine.sounds() else { panic!("not one sound") };
    assert_eq!((sound.clip.path(), sound.pos, sound.volume, sound.pitch), ("tone.wav", None, 0.5, 2.0));
    assert_near(sound.time, 0.4, 0.01);
    run(&mut engine, 0.4, 10.0);
    assert!(engine.sounds().is_empty());
    assert_quiet(&engine);
}

#[test]
fn a_loop_is_changed_and_stopped() {
    let folder = folder_with(&format!(
        "{HUM} function e.update(fx)
           if fx.ticks == 20 then fx:set(fx.state.hum, {{ volume = 0.25, muffle = 1 }}) end
           if fx.ticks == 40 then fx:stop(fx.state.hum) end
         end"
    ));
    let (mut engine, _) = listening(&folder);
    let id = engine.sounds()[0].id;
    run(&mut engine, 3.0, 10.0);
    let sound = &engine.sounds()[0];
    assert_eq!((sound.id, sound.volume, sound.muffle, sound.is_looping), (id, 0.25, 1.0, true));
    run(&mut engine, 2.0, 10.0);
    assert!(engine.sounds().is_empty());
    assert_quiet(&engine);
}

#[test]
fn a_loop_fades_and_ends_with_its_instance() {
    let folder = folder_with(HUM);
    let (mut engine, handle) = listening(&folder);
    engine.instance(handle).set_opacity(0.5);
    engine.update(0.1);
    assert_eq!(engine.sounds()[0].volume, 0.5);
    engine.instance(handle).kill();
    engine.update(0.1);
    assert!(engine.sounds().is_empty());
}

#[test]
fn a_placed_sound_is_panned_and_fainter_from_afar() {
    let folder = folder_with(
        "function e.init(fx) for _, x in { 3, -60 } do fx:sound('tone.wav', { pos = vec3(x, 0, 0) }) end end",
    );
    let (engine, _) = listening(&folder);
    let [near, far] = engine.sounds() else { panic!("not two sounds") };
    assert!(near.pan > 0.3 && far.pan < -0.3 && far.gain < near.gain / 2.0);
}

#[test]
fn particles_sound_and_the_voices_are_limited() {
    let folder = folder_with(
        "e:emitter('drops', { burst = 500, life = 0.2,
           init = function(p) p.state.pos = vec3(1, 0, 0) end,
           update = function(p) if p.age >= p.life then p:sound('tone.wav', { pos = p.state.pos }) end end,
         }, function(p) quad { pos = p.state.pos } end)",
    );
    let (mut engine, _) = listening(&folder);
    run(&mut engine, 0.5, 10.0);
    assert!((1..=limits().voices as usize).contains(&engine.sounds().len()), "{}", engine.sounds().len());
    assert_eq!(engine.sounds()[0].pos, Some([1.0, 0.0, 0.0]));
}

#[test]
fn a_game_that_asks_for_no_sound_reads_no_file() {
    let folder = folder_with(HUM);
    folder.write("assets/tone.wav", "not a sound");
    let mut engine = folder.played();
    run(&mut engine, 1.0, 10.0);
    assert!(engine.sounds().is_empty());
    assert_quiet(&engine);
    mizzle(folder.root(), "check").exits(1, "tone.wav");
}

#[test]
fn a_file_reloads_and_a_damaged_one_keeps_the_last_good_version() {
    let folder = folder_with(HUM);
    let (mut engine, _) = listening(&folder);
    for bytes in [tone(2 * RATE), tone(RATE)[..30].to_vec()] {
        folder.write("assets/tone.wav", bytes);
        engine.reload();
        engine.update(0.1);
        assert_eq!(engine.sounds()[0].clip.duration(), 2.0);
    }
    assert_told(&mut engine, "tone.wav");
}

#[test]
fn a_reload_keeps_each_loop_playing_and_ends_one_that_is_removed() {
    let loops = |volumes: &str| {
        format!(
            "function e.init(fx) for _, v in {{ {volumes} }} do fx:sound('tone.wav', {{ loop = true, volume = v }}) end end"
        )
    };
    let folder = folder_with(&loops("1, 0.5"));
    let (mut engine, _) = listening(&folder);
    let [first, second] = [0, 1].map(|place| engine.sounds()[place].id);
    for (volumes, wanted) in [("0.75, 0.25", &[(first, 0.75), (second, 0.25)][..]), ("0.5", &[(first, 0.5)])] {
        folder.write("test", effect("tick = 0.1", &loops(volumes)));
        engine.reload();
        engine.update(0.1);
        assert_eq!(engine.sounds().iter().map(|sound| (sound.id, sound.volume)).collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn a_loop_is_not_doubled_by_an_error_and_its_fix() {
    let script = |last: &str| {
        format!(
            "function e.update(fx) fx.state.hum = fx.state.hum or fx:sound('tone.wav', {{ loop = true }}) {last} end"
        )
    };
    let folder = folder_with(&script("assert(fx.ticks < 3)"));
    let mut engine = folder.engine();
    engine.set_sound(true);
    engine.set_weather("test", 0).unwrap();
    run(&mut engine, 1.0, 10.0);
    folder.write("test", effect("tick = 0.1", &script("")));
    engine.reload();
    run(&mut engine, 1.0, 10.0);
    assert_eq!(engine.sounds().len(), 1);
}

#[test]
fn a_storm_is_heard_and_its_thunder_comes_with_the_event() {
    let mut engine = weather("storm");
    engine.set_sound(true);
    let plays = |engine: &Engine, name: &str| engine.sounds().iter().any(|sound| sound.clip.path().starts_with(name));
    let has_struck = (0..600).any(|_| {
        assert!(!plays(&engine, "thunder"));
        run(&mut engine, 0.1, 10.0).iter().any(|event| event == "thunder")
    });
    engine.update(0.05);
    assert!(has_struck && ["thunder", "rain", "wind"].iter().all(|name| plays(&engine, name)));
}

#[test]
fn no_damage_to_a_file_panics() {
    let script = effect("", "function e.init(fx) fx:sound('odd') end");
    let mut dice = Dice::new(3);
    for good in [tone(400), std::fs::read("sounds/pop.ogg").unwrap()] {
        let mut refused = 0;
        for _ in 0..100 {
            let mut bytes = good.clone();
            bytes[dice.below(48)] = dice.pick(&[0, 1, 3, 127, 255]);
            let files = [("effects/test.lua", script.clone().into_bytes()), ("assets/odd", bytes)];
            let mut engine = Engine::new(mizzle::Pack::empty().overlay_memory(files), limits());
            engine.set_sound(true);
            engine.play("test").unwrap();
            engine.update(0);
            refused += engine.problems().count().min(1);
            assert_eq!(engine.sounds().is_empty(), engine.problems().count() > 0);
        }
        assert!(refused > 20, "{refused}");
    }
}

#[test]
fn every_bundled_sound_decodes() {
    let files = std::fs::read_dir("sounds").unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    for name in files.filter(|name| name.ends_with(".ogg")) {
        let mut engine = engine(&[("test", &effect("", &format!("function e.init(fx) fx:sound('{name}') end")))]);
        engine.set_sound(true);
        engine.play("test").unwrap();
        engine.update(0);
        assert_quiet(&engine);
        let clip = &engine.sounds()[0].clip;
        assert!(clip.samples().iter().any(|sample| sample.unsigned_abs() > 2000), "{name}");
        // A loop with padding at its end would click.
        assert!(name != "hum.ogg" || clip.samples().len() as u32 == 96_000 * clip.channels());
    }
}

#[test]
fn the_program_dumps_and_mixes_them() {
    let folder = folder_with("function e.init(fx) fx:sound('tone.wav', { delay = 0.5, volume = 0.5 }) end");
    let sound = &mizzle(folder.root(), "dump test --time 1").succeeds().json()[0]["sounds"][0];
    assert!(sound["path"] == "tone.wav" && sound["volume"] == 0.5 && sound["pitch"] == 1.0 && sound["loop"] == false);

    mizzle(folder.root(), "render test -o mix.wav --time 0 --until 2").succeeds();
    let mut mix = hound::WavReader::open(folder.root().join("mix.wav")).unwrap();
    let per_second = (mix.spec().sample_rate * u32::from(mix.spec().channels)) as usize;
    let samples: Vec<i16> = mix.samples().map(Result::unwrap).collect();
    let peak = |tenth: usize| samples[tenth * per_second / 10..][..per_second / 10].iter().map(|one| one.abs()).max();
    assert_eq!((peak(2), peak(18)), (Some(0), Some(0)));
    assert!((5000..9000).contains(&peak(10).unwrap()), "{:?}", peak(10));
}
