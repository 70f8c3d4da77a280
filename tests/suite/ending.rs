//! What goes on after an instance's end, and what stops.

use crate::support::*;

const SMOKE: &str = "e:emitter('smoke', { burst = 1, life = 3 }, function(p) quad { pos = p.origin } end)";

#[test]
fn update_stops_at_the_end_so_an_event_fires_once() {
    for fps in [4.0, 60.0, 144.0] {
        let hit = "function e.update(fx) if fx.time >= 0.5 then fx:event('hit') fx:stop() end end";
        let (mut engine, handle) = play("", &format!("{SMOKE} {hit}"));
        assert_eq!(run(&mut engine, 2.0, fps), ["hit"]);
        assert!(engine.is_playing(handle));
    }
}

#[test]
fn the_last_tick_is_the_one_before_the_end_and_the_first_always_runs() {
    for (duration, ticks) in [(1.0, 10), (0.0, 1)] {
        let options = format!("duration = {duration}, tick = 0.1");
        let (mut engine, _) = play(&options, &format!("{SMOKE} function e.update(fx) fx:event('tick') end"));
        assert_eq!(run(&mut engine, 2.0, 30.0).len(), ticks);
    }
}

#[test]
fn draw_goes_on_and_signals_fade_with_the_last_particle() {
    for fps in [4.0, 60.0] {
        let callbacks = "function e.update(fx) fx:signal('glow', 0.8) end function e.draw() fill {} end";
        let (mut engine, handle) = play("duration = 1", &format!("{SMOKE} {callbacks}"));
        for wanted in [0.8, 0.4] {
            run(&mut engine, 1.0, fps);
            assert_near(engine.signal("glow"), wanted, 1e-6);
            assert_eq!(seen(&mut engine).len(), 2);
        }
        run(&mut engine, 1.25, fps);
        assert!(engine.signal("glow") == 0.0 && !engine.is_playing(handle));
    }
}

#[test]
fn an_endless_effect_whose_callback_fails_stops() {
    let (mut engine, handle) = play(
        "",
        "e:emitter('dots', { rate = 10, life = 1 }, function(p) quad { pos = p.origin } end)
         function e.update(fx) assert(fx.time < 1, 'enough') end",
    );
    run(&mut engine, 1.5, 10.0);
    assert!(particles(&engine) > 0, "what is in the air lives out its life");
    run(&mut engine, 1.0, 10.0);
    assert!(particles(&engine) == 0 && !engine.is_playing(handle));
}
