//! Climates, forecasts, and one sky for every player.

use std::collections::BTreeMap;

use glam::Vec3;
use mizzle::{Engine, Handle, Period, Value, Zone};

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::*;

const DAY: f64 = 1440.0;
const YEAR: f64 = 365.0 * 86_400.0;

fn forecast(climate: &str, seed: u64, from: f64, count: usize) -> Vec<Period> {
    engine(&[]).forecast(climate, seed, from).unwrap().take(count).collect()
}

/// The first period of this weather after `from`, in `highlands` with the seed 7.
fn next(weather: &str, from: f64) -> Period {
    engine(&[]).forecast("highlands", 7, from).unwrap().skip(1).find(|period| period.weather == weather).unwrap()
}

/// A player who joins at this time, with the atmosphere playing.
fn joined(name: &str, time: f64, began: Option<f64>) -> Engine {
    let mut engine = weather(name);
    engine.play("atmosphere").unwrap();
    engine.synchronize(7, time, began);
    engine
}

#[track_caller]
fn assert_same_sky(a: &mut Engine, b: &mut Engine) {
    assert_near(a.world_time(), b.world_time(), 1e-5);
    assert_at(a.wind().into(), b.wind());
    assert_eq!(a.weather_weights().keys().collect::<Vec<_>>(), b.weather_weights().keys().collect::<Vec<_>>());
    for name in ["gloom", "wetness", "snow", "damp", "puddles", "snow_cover"] {
        assert!((a.signal(name) - b.signal(name)).abs() < 0.015, "{name}: {} {}", a.signal(name), b.signal(name));
    }
    assert_same_frame(&seen(a), &seen(b), 5e-3);
    [a, b].into_iter().for_each(|engine| assert_quiet(engine));
}

#[test]
fn a_forecast_keeps_to_its_lengths_hours_seasons_and_chances() {
    let periods = forecast("highlands", 3, 0.0, 20_000);
    let mut counts: BTreeMap<&str, f64> = BTreeMap::new();
    for (period, after) in periods.iter().zip(&periods[1..]) {
        let (hour, day) = (period.start % DAY / 60.0, (period.start / DAY) as u32);
        let (lasts, is_allowed) = match &*period.weather {
            "clear" => (600.0..=1800.0, true),
            "fog" => (200.0..=500.0, (4.0..9.0).contains(&hour)),
            "storm" => (200.0..=400.0, true),
            _ => (400.0..=900.0, day % 120 >= 90),
        };
        assert!(period.end == after.start && lasts.contains(&(period.end - period.start)) && is_allowed, "{period:?}");
        *counts.entry(&period.weather).or_default() += 1.0;
    }
    assert_near(counts["clear"] / counts["storm"], 6.0, 0.6);
    assert!(counts["fog"] > 500.0 && counts["snow"] > 500.0, "{counts:?}");
}

#[test]
fn a_forecast_is_the_same_from_any_start_and_differs_by_seed() {
    let periods = forecast("temperate", 3, YEAR, 200);
    for place in [1, 57, 150] {
        assert_eq!(forecast("temperate", 3, periods[place].end - 0.5, 40), periods[place..][..40]);
    }
    assert_ne!(forecast("temperate", 4, YEAR, 200), periods);
}

#[test]
fn lengths_that_cannot_fill_the_time_still_leave_no_gap() {
    let toml =
        "[climate.odd]\nweathers = [{ weather = 'rain', lasts = 7.3 }, { weather = 'clear', lasts = [10.1, 10.1] }]";
    let engine = engine(&[("effects/pack.toml", toml)]);
    let periods: Vec<_> = engine.forecast("odd", 0, 0.0).unwrap().take(500).collect();
    assert!(periods.windows(2).all(|pair| pair[0].end == pair[1].start && pair[0].end - pair[0].start > 7.29));
}

#[test]
fn a_player_who_joins_sees_what_one_who_was_there_sees() {
    let (storm, snow) = (next("storm", 0.0), next("snow", YEAR));
    // In a fade, in a storm, with snow lying, and as it melts.
    for time in [storm.start + 17.0, storm.start + 95.0, snow.start + 80.0, snow.end + 55.0] {
        let mut stayed = joined("highlands", time - 100.0, None);
        run(&mut stayed, 100.0, 10.0);
        let mut late = joined("highlands", time, None);
        assert!(late.signal("damp") + late.signal("snow_cover") > 0.05);
        assert_same_sky(&mut stayed, &mut late);
    }
}

#[test]
fn a_skip_a_stall_and_a_clock_that_was_set_back_all_come_to_the_same_sky() {
    let time = next("storm", YEAR).start + 120.0;
    let mut direct = joined("highlands", time, None);
    let mut skipped = joined("highlands", 5.0, None);
    skipped.skip(time - 5.0);
    let mut stalled = joined("highlands", time - 9.0, None);
    stalled.update(9.0);
    stalled.synchronize(7, time, None);
    let mut set_back = joined("highlands", time + 500.0, None);
    set_back.set_world_time(time);
    [&mut skipped, &mut stalled, &mut set_back].into_iter().for_each(|other| assert_same_sky(&mut direct, other));
}

#[test]
fn a_plain_weather_is_synchronised_by_when_it_began() {
    let mut first = joined("storm", 1000.0, Some(1000.0));
    run(&mut first, 40.0, 20.0);
    assert_same_sky(&mut first, &mut joined("storm", 1040.0, Some(1000.0)));
    assert_near(first.age_of(Handle::WEATHER).unwrap(), 40.0, 1e-6);
}

#[test]
fn a_servers_jittery_clock_restarts_nothing() {
    let (mut engine, mut dice) = (joined("storm", 100.0, Some(0.0)), Dice::new(1));
    let layers = |engine: &Engine| engine.weather_layers().map(|layer| layer.1).collect::<Vec<_>>();
    let (before, mut claps) = (layers(&engine), 0);
    for frame in 1..600 {
        engine.synchronize(7, 100.0 + f64::from(frame) / 20.0 + f64::from(dice.between(-0.1, 0.1)), Some(0.0));
        claps += run(&mut engine, 0.05, 20.0).len();
    }
    assert!(layers(&engine) == before && claps >= 2, "{claps}");
}

#[test]
fn players_who_stand_apart_and_face_apart_see_lightning_in_one_place() {
    let strikes = |origin: Vec3, forward: Vec3| {
        let (mut engine, mut found) = (weather("storm"), Vec::new());
        engine.instance(Handle::WEATHER).set_origin(origin).set_forward(forward);
        engine.synchronize(7, 500.0, Some(0.0));
        for _ in 0..600 {
            engine.update(0.1);
            found.extend(engine.events().iter().filter_map(|event| match event.data.get("pos") {
                Some(&Value::Vector(pos)) => Some(Vec3::from(pos).round().as_ivec3()),
                _ => None,
            }));
        }
        found
    };
    let (one, other) = (strikes(Vec3::ZERO, Vec3::X), strikes(Vec3::new(9.0, 0.0, -4.0), Vec3::Z));
    assert!(one.len() >= 6 && one.iter().filter(|pos| !other.contains(pos)).count() <= 1, "{one:?} {other:?}");
}

#[test]
fn spells_play_on_through_a_jump_of_the_clock() {
    let [mut calm, mut jumped] = [(); 2].map(|()| {
        let mut engine = weather("highlands");
        engine.set_wind([1.0, 0.0, 0.0]);
        let fireball = engine.play("fireball").unwrap();
        engine.instance(fireball).set_target([9.0, 0.0, 0.0]);
        run(&mut engine, 0.3, 30.0);
        engine
    });
    jumped.synchronize(0, YEAR, None);
    let own = |engine: &mut Engine| {
        let events = run(engine, 1.5, 30.0);
        let is_spell = |seen: &Seen| ["fireball", "explosion"].contains(&&*seen.effect);
        (events.contains(&"hit".into()), seen(engine).into_iter().filter(is_spell).collect::<Vec<_>>())
    };
    let (calm, jumped) = (own(&mut calm), own(&mut jumped));
    assert!(calm.0 && jumped.0);
    assert_same_frame(&calm.1, &jumped.1, 2e-3);
}

#[test]
fn weights_add_up_through_fades_to_and_from_a_climate() {
    let mut engine = weather("autumn");
    engine.set_world_time(next("storm", 0.0).start + 100.0);
    engine.set_seed(7);
    for (name, weather) in [("highlands", "storm"), ("spring", "spring")] {
        engine.set_weather(name, 4).unwrap();
        run(&mut engine, 2.0, 10.0);
        assert_near(engine.weather_weights()[weather], 0.5, 1e-6);
        assert_near(engine.weather_weights().values().sum::<f64>(), 1.0, 1e-6);
        run(&mut engine, 2.1, 10.0);
        assert_eq!((engine.weather(), engine.weather_weights()), (Some(name), [(weather, 1.0)].into()));
    }
    assert_eq!(engine.stats().map(|stats| stats.effect).collect::<Vec<_>>(), ["sakura"]);
    engine.clear_weather(0);
    engine.update(0);
    assert!(engine.stats().next().is_none() && engine.weather().is_none());
}

#[test]
fn a_zone_with_a_climate_is_the_same_for_a_player_who_walks_in_late() {
    let time = next("storm", 0.0).start + 100.0;
    let [mut stayed, mut came] = [0.0, 9000.0].map(|east| {
        let mut engine = joined("clear", time - 20.0, Some(0.0));
        engine.add_zone(&Zone::circle("highlands", [0.0; 3], 500.0), 0).unwrap();
        engine.instance(Handle::WEATHER).teleport([east, 0.0, 0.0]);
        run(&mut engine, 10.0, 10.0);
        engine.instance(Handle::WEATHER).teleport([0.0; 3]);
        run(&mut engine, 10.0, 10.0);
        engine
    });
    assert!(came.signal("puddles") > 0.9);
    assert_same_sky(&mut stayed, &mut came);
}

#[test]
fn a_saved_climate_changes_the_weather_that_plays() {
    let climate = |weather: &str| format!("[climate.mine]\nweathers = [{{ weather = '{weather}', lasts = 100 }}]");
    let folder = Folder::new(&[("effects/pack.toml", &climate("rain"))]);
    let mut engine = folder.engine();
    engine.set_weather("mine", 0).unwrap();
    run(&mut engine, 3.0, 10.0);
    folder.write("effects/pack.toml", climate("snow"));
    engine.reload();
    engine.update(0.1);
    assert_eq!(engine.stats().map(|stats| stats.effect).collect::<Vec<_>>(), ["snow"]);
    assert_near(engine.age_of(Handle::WEATHER).unwrap(), 3.1, 1e-6);
}

#[test]
fn a_mistake_in_a_climate_gets_its_line_and_a_fix() {
    for (entry, message, hint) in [
        ("weather = 'strom', lasts = 9", "no effect or weather `strom`", "`storm`"),
        ("weather = 'highlands', lasts = 9", "is a climate", "list its weathers"),
        ("weather = 'fog'", "no `lasts`", "lasts = [200, 400]"),
        ("weather = 'fog', lasts = [400, 200]", "rising", "the least and the most"),
        ("weather = 'fog', lasts = [0, nan]", "rising", "the least and the most"),
        ("weather = 'fog', lasts = 9, hours = [4, 25]", "from 0 to 24", "past midnight"),
        ("weather = 'fog', lasts = 9, seasons = ['wintr']", "no season `wintr`", "`winter`"),
        ("weather = 'fog', lasts = 9, chanse = 2", "unknown key `chanse`", "`chance`"),
        ("weather = 'fog', lasts = [1, 9000]", "at most 1000 times", "at least 9 seconds"),
    ] {
        let toml = format!("[climate.mine]\nweathers = [\n{{ weather = 'clear', lasts = 50 }},\n{{ {entry} }},\n]");
        let told = assert_told(&mut engine(&[("effects/pack.toml", &toml)]), message);
        assert!(told.line == Some(4) && told.hint.as_ref().is_some_and(|own| own.contains(hint)), "{told}");
    }
    let nocturnal = "[climate.mine]\nweathers = [{ weather = 'fog', lasts = 9, hours = [22, 3] }]";
    assert_told(&mut engine(&[("effects/pack.toml", nocturnal)]), "can begin at hour 3");
}

#[test]
fn the_programs_forecast_is_what_it_dumps() {
    let folder = Folder::new(&[]);
    let listed = mizzle(folder.root(), "forecast highlands --seed 7 --days 30 --json").succeeds().json().remove(0);
    let storm = listed.as_array().unwrap().iter().find(|entry| entry["weather"] == "storm").unwrap();
    let time = storm["time"].as_f64().unwrap() + 60.0;
    let dump = mizzle(folder.root(), &format!("dump highlands --seed 7 --time {time} --fps 0.1 --intensity 0.01"));
    assert_eq!(dump.succeeds().json()[0]["weather"], serde_json::json!({ "storm": 1.0 }));
    assert!(mizzle(folder.root(), "forecast highlands --days 1").succeeds().out.contains("00:00"));
    mizzle(folder.root(), "forecast hilands").exits(2, "did you mean `highlands`?");
}
