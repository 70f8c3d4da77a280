//! Effects that play effects.

use glam::Vec3;
use mizzle::{Engine, Handle};

use crate::support::*;

/// An endless one that shows what it was given, leaves a trail and sends an event at 0.25 s.
const LAMP: &str = "
    local e = effect { params = { size = 1 } }
    function e.init(fx) fx:event('lit', nil, 0.25) fx:signal('light', 1) end
    e:emitter('lamp', { burst = 1, life = math.huge }, function(p, fx)
      line { from = fx.origin, to = fx.target, before = fx.forward, after = vec3(fx.time, fx.scale, fx.intensity), width = fx.params.size }
    end)
    e:emitter('trail', { rate = 90, life = 0.5 }, function(p) quad { pos = p.origin, size = vec2(p.age, random()) } end)
    return e";
const POP: &str = "local e = effect { duration = 1 } e:emitter('pop', { rate = 20, life = 0.2 }, function(p) quad { pos = p.origin, size = p.age } end) return e";

fn family(options: &str, body: &str) -> (Engine, Handle) {
    let mut engine = engine(&[("test", &effect(options, body)), ("lamp", LAMP), ("pop", POP), ("broken", "oops")]);
    let handle = engine.play("test").unwrap();
    (engine, handle)
}

fn instances(engine: &Engine) -> usize {
    engine.stats().map(|stats| stats.instances).sum()
}

/// Its forward; its time, scale and intensity; and its param.
fn details(lamp: &Seen) -> (Vec3, Vec3, f32) {
    let mizzle::Shape::Line { before: Some(before), after: Some(after), width: Some(width), .. } = lamp.shape else {
        panic!()
    };
    (before.into(), after.into(), width)
}

#[test]
fn a_child_has_what_it_was_given_and_otherwise_its_parents() {
    let (mut engine, handle) = family(
        "",
        "function e.init(fx)
           fx:play('lamp')
           fx:play('lamp', { pos = vec3(1, 2, 3), target = vec3(1, 5, 3), forward = vec3(0, 0, 9), scale = 4, intensity = 0.5, params = { size = 7 }, delay = 0.1 })
         end",
    );
    engine.instance(handle).set_origin([9.0, 0.0, 0.0]).set_forward([1.0, 0.0, 0.0]).set_scale(2.0).set_intensity(3.0);
    engine.update(0.05);
    assert_eq!(seen_of(&mut engine, "lamp").len(), 1);
    engine.update(0.21);
    let [event] = engine.events() else { panic!("{:?}", engine.events()) };
    assert_eq!((event.handle, &*event.effect), (handle, "lamp"));
    assert_near(event.age, 0.01, 1e-6);

    let lamps = seen_of(&mut engine, "lamp");
    for (lamp, pos, aim, forward, rest, size) in [
        (&lamps[0], [9.0, 0.0, 0.0], Vec3::ZERO, Vec3::X, [0.26, 2.0, 3.0], 1.0),
        (&lamps[1], [1.0, 2.0, 3.0], Vec3::Y * 3.0, Vec3::Z, [0.16, 4.0, 0.5], 7.0),
    ] {
        assert_at(lamp.pos, pos);
        assert_at(lamp.extent, aim);
        assert_at(details(lamp).0, forward);
        assert_at(details(lamp).1, rest);
        assert_eq!(details(lamp).2, size);
    }
    assert_quiet(&engine);
}

#[test]
fn one_that_follows_keeps_its_place_on_its_parent() {
    let (mut engine, handle) = family(
        "",
        "function e.init(fx) fx:play('lamp', { pos = fx.origin + fx.forward, follow = true }) fx:play('lamp') end",
    );
    engine.update(0.1);
    engine.instance(handle).set_origin([5.0, 0.0, 0.0]).set_forward([1.0, 0.0, 0.0]);
    for shift in [0.0, 0.0, 100.0] {
        let lamps = seen_of(&mut engine, "lamp");
        assert_at(lamps[0].pos, [6.0 - shift, 0.0, 0.0]);
        assert_at(details(&lamps[0]).0, Vec3::X);
        assert_at(lamps[1].pos, [-shift, 0.0, 0.0]);
        engine.shift_origin([if engine.time() > 0.15 { 100.0 } else { 0.0 }, 0.0, 0.0]);
        engine.update(0.1);
    }
}

#[test]
fn any_frame_rate_or_a_skip_gives_the_same_picture() {
    let body = "function e.init(fx) fx.state.lamp = fx:play('lamp', { delay = 0.013 }) fx:play('lamp', { follow = true }) end
                function e.update(fx)
                  fx:set(fx.state.lamp, { pos = vec3(math.sin(9 * fx.time), 1, 0), intensity = 1 + fx.ticks % 3, params = { size = fx.ticks } })
                  if fx.ticks % 7 == 0 then fx:play('pop', { pos = vec3(random(), 0, 0) }) end
                end";
    let frame_after = |advance: &dyn Fn(&mut Engine)| {
        let (mut engine, _) = family("", body);
        advance(&mut engine);
        assert_quiet(&engine);
        seen(&mut engine)
    };
    let wanted = frame_after(&|engine| _ = run(engine, 2.004, 60.0));
    for fps in [5.0, 47.0, 144.0] {
        assert_same_frame(&frame_after(&|engine| _ = run(engine, 2.004, fps)), &wanted, 2e-3);
    }
    // A skip is a jump, so only the trails differ.
    let is_kept = |seen: &Seen| seen.emitter != "trail";
    let [skipped, wanted] = [frame_after(&|engine| engine.skip(2.004)), wanted]
        .map(|frame| frame.into_iter().filter(is_kept).collect::<Vec<_>>());
    assert_same_frame(&skipped, &wanted, 2e-3);
}

#[test]
fn children_have_seeds_of_their_own_that_follow_from_their_parents() {
    let draws = |seed: u64| {
        let (mut engine, handle) = family("", "function e.init(fx) fx:play('lamp') fx:play('lamp') end");
        engine.instance(handle).set_seed(seed);
        engine.update(0.02);
        seen_of(&mut engine, "trail").iter().map(|dot| dot.extent.y).collect::<Vec<_>>()
    };
    assert!(draws(1) == draws(1) && draws(1) != draws(2) && draws(1)[0] != draws(1)[1]);
}

#[test]
fn children_and_theirs_are_faded_stopped_and_killed_with_their_parent() {
    for kills in [false, true] {
        let middle =
            effect("", "function e.init(fx) fx:play('lamp') fx:play('pop') fx:play('pop', { delay = 0.5 }) end");
        let mut engine = engine(&[
            ("test", &effect("", "function e.init(fx) fx:play('middle') end")),
            ("middle", &middle),
            ("lamp", LAMP),
            ("pop", POP),
        ]);
        let handle = engine.play("test").unwrap();
        engine.update(0.1);
        engine.instance(handle).set_opacity(0.25);
        assert!(seen(&mut engine).iter().all(|seen| seen.alpha == 0.25) && instances(&engine) == 5);
        assert_eq!(engine.signal("light"), 0.25);
        if kills {
            engine.instance(handle).kill();
        } else {
            engine.instance(handle).stop();
            run(&mut engine, 0.45, 60.0);
            assert!(engine.is_playing(handle) && seen(&mut engine).iter().all(|seen| seen.emitter == "trail"));
            engine.update(0.06);
        }
        assert!(!engine.is_playing(handle) && instances(&engine) == 0);
    }
}

#[test]
fn at_its_parents_own_end_an_endless_child_stops_and_the_rest_play_out() {
    let (mut engine, handle) =
        family("", "function e.init(fx) fx:play('lamp') fx:play('pop') fx:stop() end function e.draw() fill {} end");
    run(&mut engine, 0.9, 60.0);
    assert!(seen(&mut engine).iter().all(|seen| seen.emitter == "pop") && !seen(&mut engine).is_empty());
    assert!(engine.is_playing(handle));
    run(&mut engine, 0.31, 60.0);
    assert!(!engine.is_playing(handle) && instances(&engine) == 0);
}

#[test]
fn a_parent_can_stop_one_child_or_call_it_off() {
    let (mut engine, _) = family(
        "",
        "function e.init(fx) fx.state.all = { fx:play('lamp'), fx:play('lamp', { delay = 2 }), fx:play('lamp', { scale = 5 }) } end
         function e.update(fx) if fx.time > 0.5 then fx:stop(fx.state.all[1]) fx:stop(fx.state.all[2]) end end",
    );
    assert_eq!(run(&mut engine, 3.0, 20.0), ["lit", "lit"]);
    let lamps = seen_of(&mut engine, "lamp");
    assert!(lamps.len() == 1 && details(&lamps[0]).1.y == 5.0 && instances(&engine) == 2);
}

#[test]
fn a_weathers_children_speak_for_it_and_leave_with_it() {
    let (mut engine, handle) = family("", "function e.init(fx) fx:play('lamp') end");
    engine.instance(handle).kill();
    engine.set_weather("test", 0).unwrap();
    engine.update(0.25);
    assert_eq!(engine.events()[0].handle, Handle::WEATHER);
    engine.clear_weather(1);
    run(&mut engine, 0.5, 10.0);
    assert_near(seen(&mut engine)[0].alpha, 0.5, 0.01);
    run(&mut engine, 0.6, 10.0);
    assert_eq!(instances(&engine), 0);
}

#[test]
fn a_reload_keeps_the_children_and_plays_no_more() {
    let script = |x: u32| {
        effect(
            "",
            &format!(
                "function e.init(fx) fx.state.heal = fx:play('fog') end function e.update(fx) fx:set(fx.state.heal, {{ intensity = {x} }}) end"
            ),
        )
    };
    let (mut engine, _, save) = rewritten(&script(1));
    run(&mut engine, 0.2, 60.0);
    assert!(engine.signal("haze") > 0.0);
    save(&mut engine, &script(0));
    run(&mut engine, 1.5, 60.0);
    assert!(engine.signal("haze") == 0.0 && instances(&engine) == 2);
}

#[test]
fn a_skip_of_a_day_leaves_the_last_few_children_and_the_endless_one() {
    let (mut engine, _) =
        family("tick = 0.25", "function e.init(fx) fx:play('lamp') end function e.update(fx) fx:play('pop') end");
    engine.skip(86_400.1);
    assert_quiet(&engine);
    assert!(seen_of(&mut engine, "lamp").len() == 1 && instances(&engine) == 2 + 5, "{}", instances(&engine));
}

#[test]
fn what_cannot_be_played_is_told_at_the_line_and_the_parent_goes_on() {
    for (call, message) in [
        ("fx:play('lammp')", "did you mean `lamp`?"),
        ("fx:play('storm')", "it is a weather"),
        ("fx:play('broken')", "`broken` does not load"),
        ("fx:play('pop', { params = { sise = 1 } })", "no param `sise`"),
        ("fx:set(fx:play('lamp'), { params = { size = '#fff' } })", "size"),
    ] {
        let (mut engine, handle) = family("duration = 0.1", &format!("function e.init(fx)\n{call} fx:event('on') end"));
        assert!(run(&mut engine, 2.0, 10.0).contains(&"on".into()) && !engine.is_playing(handle));
        let told = engine.problems().find(|problem| problem.file == "effects/test.lua").unwrap();
        assert!(told.line == Some(3) && told.to_string().contains(message), "{told}");
    }
}

#[test]
fn a_chain_of_children_is_stopped_with_its_cause_named_and_the_host_can_still_play() {
    for (count, cause, most) in [
        (1, "`test` cannot play `test`: effects may play each other at most 8 deep", 9),
        (9, "half of the `instances` limit", 5001),
    ] {
        let (mut engine, handle) =
            family("", &format!("function e.init(fx) for _ = 1, {count} do fx:play('test') end end"));
        run(&mut engine, 0.2, 10.0);
        assert_told(&mut engine, cause);
        assert!(instances(&engine) == most && engine.play("pop").is_ok());
        engine.instance(handle).kill();
        assert_eq!(instances(&engine), 1);
    }
}

#[test]
fn stopping_something_that_is_no_child_is_an_error() {
    let (mut engine, _) = play("", "function e.init(fx) fx:stop(3) end");
    engine.update(0);
    assert_told(&mut engine, "the argument of `fx:stop` must be what `fx:play` returned, not 3");
}
