//! Weathers as data, and changes between them.

use glam::Vec3;
use mizzle::{Engine, Handle, Pack};

use crate::support::*;

const MANIFEST: &str = "format = 1
[ids]
7 = 'light'
[weather.light]
wind = [2, 0, 0]
layers = [{ effect = 'both', params = { size = 1 } }, { effect = 'going' }]
[weather.heavy]
wind = [0, 0, 4]
layers = [{ effect = 'both', intensity = 3, params = { size = 5 } }, { effect = 'coming' }]
[weather.gusty]
wind = [10, 0, 0]
gust = 1
";

/// Each layer draws one quad at (intensity, size, time).
fn sky() -> Engine {
    let layer = effect(
        "params = { size = 0 }",
        "function e.draw(fx) quad { pos = vec3(fx.intensity, fx.params.size, fx.time) } end",
    );
    let mut engine =
        engine(&[("effects/pack.toml", MANIFEST), ("both", &layer), ("going", &layer), ("coming", &layer)]);
    engine.set_weather_by_id(7, 0).unwrap();
    run(&mut engine, 1.0, 10.0);
    engine
}

/// The shared layer's intensity and size, the opacities of the others, and the wind.
fn readings(engine: &mut Engine) -> [f32; 6] {
    let drawn = seen(engine);
    let of = |name: &str| drawn.iter().find(|seen| seen.effect == name);
    let (both, alpha, wind) = (of("both").unwrap(), |name| of(name).map_or(0.0, |seen| seen.alpha), engine.wind());
    assert_eq!(both.alpha, 1.0);
    assert_near(both.pos.z, engine.time(), 1e-4);
    [both.pos.x, both.pos.y, alpha("going"), alpha("coming"), wind[0], wind[2]]
}

#[track_caller]
fn assert_reads(engine: &mut Engine, wanted: [f32; 6]) {
    let found = readings(engine);
    assert!((0..6).all(|at| (found[at] - wanted[at]).abs() < 1e-3), "{found:?}");
}

#[test]
fn a_change_moves_shared_layers_and_fades_the_others() {
    let mut engine = sky();
    engine.set_weather("heavy", 4).unwrap();
    assert_reads(&mut engine, [1.0, 1.0, 1.0, 0.0, 2.0, 0.0]);
    run(&mut engine, 2.0, 10.0);
    assert_reads(&mut engine, [2.0, 3.0, 0.5, 0.5, 1.0, 2.0]);
    engine.set_weather("heavy", 4).unwrap();
    assert_reads(&mut engine, [2.0, 3.0, 0.5, 0.5, 1.0, 2.0]);
    run(&mut engine, 2.1, 10.0);
    assert_reads(&mut engine, [3.0, 5.0, 0.0, 1.0, 0.0, 4.0]);
    assert_eq!(engine.stats().count(), 2);
}

#[test]
fn an_interrupted_change_goes_on_from_where_it_stood() {
    let (mut engine, mut dice) = (sky(), Dice::new(3));
    let mut before = readings(&mut engine);
    for _ in 0..1000 {
        if dice.below(30) == 0 {
            engine.set_weather(dice.pick(&["light", "heavy"]), 2).unwrap();
        }
        engine.update(0.02);
        let now = readings(&mut engine);
        assert!((0..6).all(|at| (now[at] - before[at]).abs() < 0.07), "{before:?} to {now:?}");
        before = now;
    }
    engine.set_weather("light", 2).unwrap();
    engine.skip(2.1);
    assert_reads(&mut engine, [1.0, 1.0, 1.0, 0.0, 2.0, 0.0]);
}

#[test]
fn what_the_host_sets_holds_through_changes_and_clearing_ends_every_layer() {
    let mut engine = sky();
    engine.instance(Handle::WEATHER).set_intensity(2.0).set_param("size", 9).unwrap();
    engine.set_wind([1.0, 0.0, 1.0]);
    engine.set_weather("heavy", 0).unwrap();
    engine.update(0);
    assert_reads(&mut engine, [6.0, 9.0, 0.0, 1.0, 1.0, 1.0]);
    engine.clear_weather(1);
    run(&mut engine, 1.1, 10.0);
    assert!(engine.weather().is_none() && !engine.is_playing(Handle::WEATHER));
}

#[test]
fn gusts_swell_and_veer_smoothly_about_the_wind() {
    let mut engine = sky();
    engine.set_weather("gusty", 0).unwrap();
    let blow = |_| {
        engine.update(0.05);
        Vec3::from(engine.wind())
    };
    let winds: Vec<Vec3> = (0..6000).map(blow).collect();
    assert!(winds.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.8));
    assert!((winds.iter().sum::<Vec3>() / 6000.0).distance(Vec3::X * 10.0) < 1.5);
    assert!(winds.iter().any(|wind| wind.x > 15.0) && winds.iter().any(|wind| wind.x < 5.0 && wind.z.abs() > 1.0));
}

#[test]
fn packs_lie_over_each_other_file_by_file_and_merge_by_key() {
    let own_rain = effect("about = 'mine'", "");
    let manifest = "[ids]\n161 = 'snow'\n900 = 'storm'\n[weather.drizzle]\nlayers = [{ effect = 'hail' }]";
    let pack = Pack::builtin().overlay_memory([("effects/rain.lua", &*own_rain), ("effects/pack.toml", manifest)]);
    let mut engine = Engine::new(pack, limits());
    assert_eq!(engine.effect_info("rain").unwrap().about, "mine");
    assert_eq!(engine.weather_info("drizzle").unwrap().layers[0].effect, "hail");
    let ids: Vec<_> = engine.ids().filter(|(id, _)| [161, 162, 900].contains(id)).collect();
    assert_eq!(ids, [(161, "snow"), (162, "ef_snow"), (900, "storm")]);
}

#[test]
fn a_fault_in_pack_toml_has_its_line_and_a_suggestion() {
    for (third_line, wanted) in [
        ("layers = [{ effect = 'rian' }]", "did you mean `rain`?"),
        ("layers = [{ effect = 'rain', params = { sped = 9 } }]", "did you mean `speed`?"),
        ("layers = [{ effect = 'rain', params = { speed = 900 } }]", "40"),
        ("layers = [{ effect = 'rain', intensty = 2 }]", "did you mean `intensity`?"),
        ("layers = [{ effect = 'rain', intensity = nan }]", "`intensity` must be"),
        ("layers = ['rain']", "a layer such as"),
        ("wind = [1, 2]", "three numbers"),
        ("wind = 1,5", "pack.toml:3"),
        ("wind =\u{a0}[1, 2, 3]", "no-break space"),
        ("about = “wet”", "curly quote"),
    ] {
        let mut engine = engine(&[("effects/pack.toml", &format!("format = 1\n[weather.mine]\n{third_line}"))]);
        let _ = engine.set_weather("mine", 0);
        let told = assert_told(&mut engine, wanted);
        assert_eq!((&*told.file, told.line, told.excerpt.as_deref()), ("effects/pack.toml", Some(3), Some(third_line)));
        engine.set_weather("storm", 0).unwrap();
    }
    assert_told(&mut engine(&[("effects/pack.toml", "format = '1'")]), "expected a whole number");
    assert_told(&mut engine(&[("effects/pack.toml", "format = 2\nnew = 1")]), "this is format 2");
    assert!(engine(&[]).set_weather("strom", 0).unwrap_err().to_string().contains("did you mean `storm`?"));
}

/// What the sky should come to: the last weather asked for, less the layers that the host has ended since.
#[derive(Default)]
struct Wish {
    weather: Option<&'static str>,
    ended: Vec<String>,
}

#[test]
fn after_any_sequence_of_calls_limits_and_saves_the_sky_is_the_last_one_asked_for() {
    let layer = effect(
        "linger = 0.5, params = { size = 0 }",
        "e:emitter('flakes', { rate = 4, life = 2, prewarm = true }, function(p) quad { pos = p.origin } end)",
    );
    let files = [("effects/pack.toml", MANIFEST), ("both", &layer), ("going", &layer), ("coming", &layer)];
    let folder = folder::Folder::new(&files);
    folder.write("crowd", effect("", ""));
    for seed in 0..400 {
        let (mut dice, mut limits, mut wish) = (Dice::new(seed), limits(), Wish::default());
        limits.instances = 4;
        let mut engine = Engine::new(Pack::empty().overlay_dir(folder.root()).unwrap(), limits);
        let (mut crowd, mut calls) = (Vec::new(), Vec::new());
        for _ in 0..8 {
            let (call, fade) = (dice.below(12), dice.pick(&[0.0, 1.0, 30.0]));
            calls.push((call, fade));
            match call {
                0..=2 => {
                    let name = ["light", "heavy", "both"][call];
                    if engine.set_weather(name, fade).is_ok() {
                        wish = Wish { weather: Some(name), ended: Vec::new() };
                    }
                }
                3..=5 => {
                    match call {
                        3 => engine.clear_weather(fade),
                        4 => engine.instance(Handle::WEATHER).stop(),
                        _ => engine.instance(Handle::WEATHER).kill(),
                    }
                    wish = Wish::default();
                }
                6 => {
                    let first = engine.weather_layers().next().map(|(name, handle)| (name.to_owned(), handle));
                    if let Some((name, handle)) = first {
                        engine.instance(handle).stop();
                        wish.ended.push(name);
                    }
                }
                7 => crowd.extend((0..4).filter_map(|_| engine.play("crowd").ok())),
                8 => {
                    folder.write("coming", dice.pick(&["oops", &layer.replace("return", "e.init = error return")]));
                    engine.reload();
                }
                9 => {
                    let _ = std::fs::remove_file(folder.path("going"));
                    engine.reload();
                }
                _ => engine.update(0.2),
            }
        }
        crowd.into_iter().for_each(|handle| engine.instance(handle).kill());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        engine.reload();
        run(&mut engine, 34.0, 4.0);

        let layers = wish.weather.map_or(Vec::new(), |name| engine.weather_info(name).unwrap().layers);
        let kept = layers.iter().filter(|layer| !wish.ended.contains(&layer.effect));
        let wanted: Vec<_> = kept.map(|layer| (layer.effect.clone(), 8 * layer.intensity as usize)).collect();
        let flakes = seen(&mut engine);
        let count = |layer: &[Seen]| (layer[0].effect.clone(), layer.len());
        let found: Vec<_> = flakes.chunk_by(|a, b| a.effect == b.effect).map(count).collect();
        assert_eq!((engine.weather(), found), (wish.weather, wanted), "{calls:?}");
        assert!(flakes.iter().all(|flake| flake.alpha == 1.0), "{calls:?}");
        assert_quiet(&engine);
    }
}

#[test]
fn of_two_fades_to_no_weather_the_last_wins() {
    for fades in [[30, 1], [1, 30]] {
        let mut engine = sky();
        fades.into_iter().for_each(|fade| engine.clear_weather(fade));
        run(&mut engine, 1.1, 10.0);
        assert_eq!(engine.is_playing(Handle::WEATHER), fades[1] == 30);
    }
}

#[test]
fn a_one_shot_that_has_played_out_as_the_weather_stays_over() {
    let mut engine = weather("heal");
    run(&mut engine, 10.0, 4.0);
    engine.set_weather("heal", 0).unwrap();
    engine.reload();
    engine.update(0.1);
    assert!(!engine.is_playing(Handle::WEATHER));
}

#[test]
fn a_change_of_weather_clears_the_duration() {
    let mut engine = weather("rain");
    engine.instance(Handle::WEATHER).set_duration(10);
    run(&mut engine, 2.0, 10.0);
    engine.set_weather("storm", 0).unwrap();
    run(&mut engine, 20.0, 10.0);
    assert!(engine.weather() == Some("storm") && particles(&engine) > 1000);
}

#[test]
fn the_last_call_says_how_fast_a_weather_fades() {
    let full = {
        let mut engine = weather("rain");
        run(&mut engine, 8.0, 10.0);
        particles(&engine) as f64
    };
    let mut engine = engine(&[]);
    engine.set_weather("rain", 300).unwrap();
    run(&mut engine, 1.0, 10.0);
    engine.set_weather("rain", 2).unwrap();
    run(&mut engine, 7.0, 10.0);
    assert_near(particles(&engine) as f64, full, full / 20.0);
    engine.clear_weather(300);
    run(&mut engine, 1.0, 10.0);
    engine.clear_weather(1);
    run(&mut engine, 9.0, 10.0);
    assert_eq!(particles(&engine), 0);
}

#[test]
fn a_seed_holds_for_a_weather_whose_layer_was_already_playing() {
    let strikes = |first: Option<&str>| {
        let mut engine = engine(&[]);
        first.into_iter().for_each(|first| engine.set_weather(first, 0).unwrap());
        run(&mut engine, 3.0, 10.0);
        engine.set_seed(42);
        engine.set_weather("storm", 0).unwrap();
        let seed = engine.seed_of(Handle::WEATHER);
        let step = |_| run(&mut engine, 0.1, 10.0).iter().any(|event| event == "thunder");
        (seed, (0..600).map(step).collect::<Vec<_>>())
    };
    let fresh = strikes(None);
    assert!(fresh.0.is_some_and(|seed| seed != 0) && fresh.1.contains(&true));
    assert_eq!(strikes(Some("thunder")), fresh);
}

#[test]
fn an_id_may_name_a_weather_in_any_case() {
    let mut engine =
        engine(&[("effects/pack.toml", "format = 1\n[ids]\n40 = 'SQUALL'\n[weather.squall]\nlayers = []")]);
    engine.set_weather_by_id(40, 0).unwrap();
    assert_eq!(engine.weather(), Some("squall"));
    assert_quiet(&engine);
}
