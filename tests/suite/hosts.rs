//! Hosts misbehave too.

use glam::{Mat4, Vec3};
use mizzle::{Engine, Fog, Handle, HeightField, Map, Mesh, Pack, Space, Value, View};

use crate::support::folder::Folder;
use crate::support::*;

#[test]
fn an_engine_and_its_frames_can_go_to_another_thread() {
    let mut engine = weather("rain");
    let frame = std::thread::spawn(move || {
        engine.update(0.1);
        engine.frame(&looking_at(Vec3::ZERO))
    });
    assert!(frame.join().unwrap().evaluate(&mut Default::default()).count() > 1000);
}

#[test]
fn threads_can_share_an_engine_whose_files_they_could_not() {
    struct Counted(std::cell::Cell<u32>);
    impl mizzle::Files for Counted {
        fn list(&self) -> Vec<String> {
            vec!["assets/count".into()]
        }
        fn read(&self, _: &str, _: usize) -> std::io::Result<Vec<u8>> {
            Ok(vec![self.0.replace(self.0.get() + 1) as u8])
        }
    }
    let engine = Engine::new(mizzle::Pack::empty().overlay(Counted(0.into())), limits());
    let read = || engine.pack().read("assets/count", 1).unwrap();
    std::thread::scope(|scope| drop([scope.spawn(read), scope.spawn(read)]));
    assert_eq!(read(), [2]);
}

#[test]
fn a_bad_dt_counts_as_nothing_or_as_a_quarter_second() {
    let mut engine = weather("storm");
    for dt in [-1.0, f64::NAN, f64::NEG_INFINITY, 1e300, f64::INFINITY] {
        engine.update(dt);
    }
    assert_eq!(engine.time(), 0.5);
}

#[test]
fn a_singular_camera_or_an_empty_view_gives_an_empty_frame() {
    let (mut engine, good) = (weather("storm"), looking_at(Vec3::ZERO));
    engine.update(0.1);
    for matrix in
        [Mat4::ZERO, Mat4::NAN, Mat4::from_scale(Vec3::new(1.0, 0.0, 1.0))].map(|matrix| matrix.to_cols_array_2d())
    {
        assert_eq!(seen_in(&mut engine, &View::new(matrix, good.projection, SIZE)), []);
        assert_eq!(seen_in(&mut engine, &View::new(good.view, matrix, SIZE)), []);
    }
    assert_eq!(seen_in(&mut engine, &View::flat([0, 0])), []);
    assert!(Space::new(Vec3::X, Vec3::X, Vec3::Z).is_err() && Space::new(Vec3::ZERO, Vec3::ZERO, Vec3::ZERO).is_err());
}

#[test]
fn a_name_that_is_not_found_leads_to_the_cause() {
    let folder = Folder::new(&[("spells/rune", &effect("", ""))]);
    let refusal = |pack, name| Engine::new(pack, limits()).play(name).unwrap_err().to_string();
    for name in ["rune", "effects/spells/rune.lua", "spells\\Rune.lua"] {
        let said = refusal(Pack::builtin().overlay_dir(folder.root()).unwrap(), name);
        assert!(said.ends_with("did you mean `spells/rune`?"), "{said}");
    }
    let too_deep = Pack::builtin().overlay_dir(folder.root().join("effects")).unwrap();
    for pack in [too_deep, Pack::builtin().overlay_memory([("rune.lua", "")])] {
        let said = refusal(pack, "spells/rune");
        assert!(said.ends_with("has no files under effects/ or assets/"), "{said}");
    }
}

#[test]
fn a_tilt_in_degrees_is_told() {
    let (mut engine, mut map) = (engine(&[]), Map::new(Vec3::ZERO, 32.0));
    for tilt in [0.0, 1.3, 45.0] {
        assert!(engine.take_diagnostics().is_empty());
        map.tilt = tilt;
        engine.frame(&View::of_map(map, SIZE));
    }
    assert_told(&mut engine, "radians");
}

#[test]
fn a_stale_handle_does_nothing() {
    let (mut engine, stale) = play("", "function e.draw(fx) quad { pos = fx.origin } end");
    engine.instance(stale).kill();
    let fresh = engine.play("test").unwrap();
    engine.instance(stale).set_origin(Vec3::ONE).set_param("anything", 1).unwrap().kill();
    engine.update(0);
    assert!(engine.is_playing(fresh) && !engine.is_playing(stale));
    assert_eq!(positions(&mut engine), [Vec3::ZERO]);
}

fn version(dice: &mut Dice) -> String {
    let params = dice.pick(&[
        "size = 1, on = true",
        "size = vec3(1, 1, 1), on = false",
        "on = { choices = { 'a', 'b' } }, size = 2",
    ]);
    let options =
        format!("params = {{ {params} }}, {}", dice.pick(&["tick = 0.05", "duration = 1, linger = 1", "tick = 1"]));
    let emitter = |name: &str, dice: &mut Dice| {
        let attrs = dice.pick(&["a = 1", "a = vec3(1, 1, 1), b = 2", "b = 1, a = 2, c = vec3(0, 0, 0)"]);
        let births = dice.pick(&[
            "rate = 40",
            "burst = 5",
            "rate = 30, prewarm = true",
            "sort = true, rate = function() return 9 end",
        ]);
        format!(
            "e:emitter('{name}', {{ {births}, life = {{ 0.5, 2 }}, attrs = {{ {attrs} }} }}, function(p, fx)
               quad {{ pos = p.origin + p.drift * p.a + cover(p.origin), size = fx.params.size * fx.scale }}
             end)"
        )
    };
    let body = emitter("first", dice) + &emitter(dice.pick(&["second", "third"]), dice);
    let callbacks = dice.pick(&[
        "",
        "function e.update(fx) fx:emit('first', { delay = 0.3 }) fx:event('tick', fx.origin, 1) fx:signal('s', 1) end",
        "function e.update(fx) assert(fx.ticks % 9 ~= 8) end function e.draw() fill { alpha = random() } end",
        "function e.draw(fx) line { from = fx.origin, to = fx.target + fx.forward } end",
        "oops",
    ]);
    effect(&options, &(body + callbacks))
}

fn any_number(dice: &mut Dice) -> f32 {
    let usual = dice.between(-3.0, 3.0);
    if dice.below(5) > 0 { usual } else { dice.pick(&[0.0, f32::NAN, f32::INFINITY, -1e30, f32::MAX, 1e-30, 1e4]) }
}

fn random_call(engine: &mut Engine, folder: &Folder, handles: &mut Vec<Handle>, dice: &mut Dice) {
    let (number, vector, handle) = (any_number(dice), [(); 3].map(|()| any_number(dice)), dice.pick(handles));
    match dice.below(24) {
        0 | 1 => handles.extend(engine.play(dice.pick(&["a", "b", "mixed", ""]))),
        2 => drop(engine.set_weather(dice.pick(&["a", "b", "mixed", "nothing"]), number)),
        3 => engine.clear_weather(number),
        4 => engine.instance(handle).stop(),
        5 => engine.instance(handle).kill(),
        6 => drop(engine.instance(handle).set_origin(vector).set_forward(vector).set_target(vector)),
        7 => drop(engine.instance(handle).teleport(vector).set_scale(number).set_opacity(number)),
        8 => drop(engine.instance(handle).set_intensity(number).set_duration(number)),
        9 | 10 => {
            let value = dice.pick(&[number.into(), vector.into(), true.into(), "b".into(), Value::Nil]);
            let _ = engine.instance(handle).set_param(dice.pick(&["size", "on", ""]), value);
        }
        11 => engine.set_wind(vector),
        12 => engine.shift_origin(vector),
        13 => drop(engine.set_cover(HeightField::new([2, 1], vec![number; 2], vector, Vec3::X * number, Vec3::Z).ok())),
        14 => drop(engine.update_cover([dice.below(3) as u32, 0], [1, 1], &[number])),
        15 => engine.set_quality(number),
        16 => engine.set_flash_scale(number),
        17 => engine.skip(if number.abs() < 99.0 || number.is_nan() { number } else { 99.0 }),
        18 | 19 => {
            folder.write(dice.pick(&["a", "b"]), version(dice));
            engine.reload();
        }
        _ => engine.update(number),
    }
}

#[test]
fn any_sequence_of_calls_and_reloads_leaves_an_engine_that_works() {
    let manifest = "[weather.mixed]\nwind = [1, 0, 0]\nlayers = [{ effect = 'a' }, { effect = 'b' }, { effect = 'a' }]";
    for seed in 0..25 {
        let (mut dice, mut limits, mut mesh) = (Dice::new(seed), limits(), Mesh::default());
        let folder =
            Folder::new(&[("a", &version(&mut dice)), ("b", &version(&mut dice)), ("effects/pack.toml", manifest)]);
        folder.write("sound", effect("", "function e.draw() quad { pos = vec2(0, 0) } end"));
        limits.particles = 2000;
        let mut engine = Engine::new(mizzle::Pack::empty().overlay_dir(folder.root()).unwrap(), limits);
        let mut handles = vec![Handle::WEATHER];
        for call in 0..400 {
            random_call(&mut engine, &folder, &mut handles, &mut dice);
            let mut view = looking_at(Vec3::X * any_number(&mut dice));
            (view.scale_factor, view.ambient[0]) = (any_number(&mut dice), any_number(&mut dice));
            view.fog = Some(Fog::linear([any_number(&mut dice); 3], any_number(&mut dice), any_number(&mut dice)));
            engine.frame(&view).tessellate(&mut mesh);
            let is_finite = bytemuck::cast_slice::<_, f32>(mesh.vertices()).iter().all(|part| part.is_finite());
            assert!(is_finite && particles(&engine) <= 2000 && engine.time().is_finite(), "seed {seed}, call {call}");
        }
        // It may be holding a picture, after the fills that flickered.
        engine.set_flash_limit(false);
        engine.play("sound").unwrap();
        engine.update(0);
        assert!(seen(&mut engine).iter().any(|seen| seen.effect == "sound"), "seed {seed}");
    }
}
