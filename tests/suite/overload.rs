//! A script pays for its own work, a call from the host has a total, and overload passes by itself.

use std::time::Duration;

use glam::Vec3;
use mizzle::{Engine, Limits, Severity};

use crate::support::clock::TestClock;
use crate::support::*;

const DEADLINE: Duration = Duration::from_millis(250);
/// A script then takes a deadline over 40,000 steps.
const PACE: Duration = Duration::from_micros(100);
const WITNESS: &str = "function e.init(fx) fx.state.n = 0 end
                       function e.update(fx) fx.state.n += 1 fx:signal('ticks', fx.state.n) end
                       function e.draw() quad { pos = vec2(0, 0) } end";

fn timed(files: &[(&str, &str)]) -> (Engine, TestClock) {
    let clock = TestClock::new(PACE);
    (Engine::new(pack(files), Limits::default()).with_clock(clock.reader()), clock)
}

/// An update and a frame, each of which must keep to its total. Returns whether the witness was drawn.
#[track_caller]
fn play_a_frame(engine: &mut Engine, clock: &TestClock) -> bool {
    let mut drawn = Vec::new();
    let times = [clock.time(|| engine.update(1.0 / 60.0)), clock.time(|| drawn = seen(engine))];
    assert!(times.iter().all(|time| *time < DEADLINE * 3 + PACE * 1000), "{times:?}");
    drawn.iter().any(|seen| seen.effect == "witness")
}

#[test]
fn no_number_of_bad_effects_passes_the_total_or_starves_a_good_one() {
    for body in [
        "function e.update() while true do end end",
        "function e.init() while true do end end",
        "function e.draw() while true do end end",
        "function e.update() for _ = 1, 3e4 do end end",
        "function e.draw() for _ = 1, 3e4 do end end",
    ] {
        let (names, bad) = ((0..50).map(|number| format!("bad{number}")).collect::<Vec<_>>(), effect("", body));
        let witness = effect("", WITNESS);
        let files: Vec<_> = names.iter().map(|name| (&**name, &*bad)).chain([("witness", &*witness)]).collect();
        let (mut engine, clock) = timed(&files);
        names.iter().for_each(|name| (0..3).for_each(|_| _ = engine.play(name).unwrap()));
        engine.play("witness").unwrap();
        (0..60).for_each(|_| _ = play_a_frame(&mut engine, &clock));
        for frame in 61..70 {
            assert!(play_a_frame(&mut engine, &clock), "{body}");
            assert_eq!(engine.signal("ticks"), f64::from(frame + 1), "{body}");
        }
        assert!(engine.take_diagnostics().iter().all(|told| told.file.contains("bad")), "{body}");
    }
}

#[test]
fn tracing_counts_towards_the_deadline() {
    let switches: String = (0..7).map(|bit| format!("b{bit} = false, ")).collect();
    for (turns, drawn) in [("3e4", 100), ("fx.params.b0 and math.huge or 1", 1)] {
        let body = format!(
            "e:emitter('a', {{ burst = 1, life = 99 }}, function(p, fx) for _ = 1, {turns} do end quad {{ pos = p.origin }} end)"
        );
        let (mut engine, clock) = timed(&[("test", &effect(&format!("params = {{ {switches} }}"), &body))]);
        for number in 0..100 {
            let handle = engine.play("test").unwrap();
            let bits = if drawn == 1 && number > 0 { number * 2 + 1 } else { number };
            (0..7).for_each(|bit| _ = engine.instance(handle).set_param(&format!("b{bit}"), bits >> bit & 1 == 1));
        }
        (0..60).for_each(|_| _ = play_a_frame(&mut engine, &clock));
        assert_eq!(seen(&mut engine).len(), drawn);
    }
}

#[test]
fn a_crowd_that_does_not_fit_is_delayed_loses_nothing_and_recovers() {
    let (mut engine, clock) = timed(&[]);
    clock.set_pace(PACE / 4);
    (0..6000).for_each(|_| _ = engine.play("missile").unwrap());
    let (mut hits, mut was_told) = (0, false);
    while engine.stats().count() > 0 {
        hits += run(&mut engine, 0.25, 4.0).iter().filter(|event| *event == "hit").count();
        was_told |= engine.problems().any(|told| told.message.contains("does not fit the `deadline`"));
        assert!(engine.time() < 600.0);
    }
    assert!(was_told && engine.problems().all(|told| !told.message.contains("`deadline`")));
    assert!(engine.take_diagnostics().iter().all(|told| told.severity == Severity::Warning));
    assert_eq!(hits, 6000);
    engine.play("missile").unwrap();
    assert!(run(&mut engine, 3.0, 20.0).contains(&"hit".to_owned()));
}

#[test]
fn update_never_runs_before_init_however_little_time_there_is() {
    let folder = folder::Folder::new(&[("witness", &effect("", WITNESS))]);
    let clock = TestClock::new(Duration::ZERO);
    let mut engine = folder.engine().with_clock(clock.reader());
    engine.play("witness").unwrap();
    for save in 1..=2 {
        clock.set_pace(limits().deadline * 100);
        engine.update(0.25);
        engine.skip(if save == 1 { 0.25 } else { 0.0 });
        clock.set_pace(Duration::ZERO);
        engine.update(0.25);
        assert_eq!(engine.signal("ticks"), (engine.time() * 60.0).round() + 1.0);

        folder.write("witness", effect(&format!("layer = {save}"), WITNESS));
        clock.set_pace(limits().deadline / 4);
        engine.reload();
    }
    assert!(engine.take_diagnostics().iter().all(|told| told.severity == Severity::Warning));
}

#[test]
fn long_skips_halt_nothing() {
    let (mut engine, clock) = timed(&[("witness", &effect("", WITNESS))]);
    engine.play("witness").unwrap();
    (0..4).for_each(|_| assert!(clock.time(|| engine.skip(1e4)) < DEADLINE * 17));
    let before = engine.signal("ticks");
    assert!(play_a_frame(&mut engine, &clock) && engine.signal("ticks") == before + 1.0);
    assert_told(&mut engine, "a skip was too long");
}

/// Reading a file blocks the thread as a debugger would, in the middle of a script.
#[test]
fn time_in_which_the_thread_does_not_run_is_not_counted() {
    struct Slow;
    impl mizzle::Files for Slow {
        fn list(&self) -> Vec<String> {
            (0..6).map(|number| format!("effects/lib/m{number}.lua")).collect()
        }
        fn read(&self, _: &str, _: usize) -> std::io::Result<Vec<u8>> {
            std::thread::sleep(DEADLINE / 2);
            Ok(b"for _ = 1, 99 do end".into())
        }
    }
    let script = effect("", &format!("for n = 0, 5 do require('lib/m' .. n) end {WITNESS}"));
    let mut engine = Engine::new(pack(&[("witness", &script)]).overlay(Slow), Limits::default());
    engine.play("witness").unwrap();
    engine.update(0);
    assert_quiet(&engine);
    assert_eq!(seen_in(&mut engine, &looking_at(Vec3::ZERO)).len(), 1);
}

#[test]
fn the_real_clock_stops_a_runaway() {
    let mut limits = Limits::default();
    limits.steps = u64::MAX;
    let mut engine = Engine::new(pack(&[("test", "while true do end")]), limits);
    engine.play("test").unwrap();
    assert_told(&mut engine, "ran too long");
}

#[test]
fn the_instances_limit_is_an_error_that_names_it() {
    let (mut engine, _) = play("", "");
    (1..10_000).for_each(|_| _ = engine.play("test").unwrap());
    assert!(engine.play("test").unwrap_err().to_string().contains("`instances` limit"));
}
