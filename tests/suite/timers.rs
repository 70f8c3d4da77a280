//! `fx:after`.

use crate::support::*;

const DOTS: &str =
    "e:emitter('dots', { life = 9, attrs = { x = 0 } }, function(p) quad { pos = vec3(p.x, p.age, 0) } end)";
const BEATS: &str = "function e.init(fx)
    local function beat(fx)
      fx:event('beat')
      fx:emit('dots', { x = random() })
      fx:signal('at', fx.time)
      fx:after(0.37, beat)
    end
    fx:after(0.25, beat)
  end\n";

#[test]
fn a_function_runs_at_its_own_time_at_any_frame_rate() {
    for update in ["", "function e.update() end"] {
        let frames = [4.0, 25.0, 144.0].map(|fps| {
            let (mut engine, _) = play("", &[BEATS, DOTS, update].concat());
            assert_eq!(run(&mut engine, 2.0, fps), ["beat"; 5]);
            assert_near(engine.signal("at"), 0.25 + 4.0 * 0.37, 1e-9);
            seen(&mut engine)
        });
        assert_near(frames[0][0].pos.y, 1.75, 1e-5);
        frames[1..].iter().for_each(|frame| assert_same_frame(frame, &frames[0], 1e-5));
    }
}

#[test]
fn a_skip_runs_them_and_the_end_drops_them() {
    let (mut engine, _) = play("duration = 1.5", &[BEATS, DOTS].concat());
    engine.skip(1.2);
    assert_eq!((seen(&mut engine).len(), engine.events().len()), (3, 0));
    assert_eq!(run(&mut engine, 3.0, 10.0), ["beat"]);
}

#[test]
fn a_reload_keeps_the_beat_and_repeats_nothing() {
    let script = |name: &str| effect("", &[&BEATS.replace("'beat'", name), DOTS].concat());
    let (mut engine, _, save) = rewritten(&script("'old'"));
    assert_eq!(run(&mut engine, 1.0, 10.0), ["old"; 3]);
    save(&mut engine, &script("'new'"));
    assert_eq!(run(&mut engine, 1.0, 10.0), ["new"; 2]);
    assert_near(engine.signal("at"), 0.25 + 4.0 * 0.37, 1e-9);
    assert_eq!(seen(&mut engine).len(), 5);
}

#[test]
fn one_that_sets_itself_at_once_lets_time_pass_and_a_flood_is_told() {
    let mut engine =
        started("local function again(fx) fx:signal('at', fx.time) fx:after(0, again) end\ne.init = again");
    run(&mut engine, 1.0, 10.0);
    assert_near(engine.signal("at"), 1.0, 2e-3);
    let (mut engine, _) = play("", "function e.init(fx) for _ = 1, 999 do fx:after(1, print) end end");
    engine.update(0);
    assert_told(&mut engine, "256 timers");
}

#[test]
fn a_wrong_call_names_the_mistake() {
    for (call, message) in
        [("fx:after(1, 'x')", "must be a function"), ("fx:after(-1, print)", "the seconds of `fx:after`")]
    {
        let (mut engine, _) = play("", &format!("function e.init(fx) {call} end"));
        engine.update(0);
        assert_told(&mut engine, message);
    }
}
