//! The host's world: its space, ground, roofs, wind and origin, and weather that surrounds its camera.

use glam::{Mat4, Vec3};
use image::{GrayImage, ImageFormat};
use mizzle::{Engine, ErrorKind, Handle, HeightField, Space, View};

use crate::support::folder::encode;
use crate::support::pictures::assert_alike;
use crate::support::screen::Screen;
use crate::support::*;

/// `ground` and `cover` at a point, which plain Lua and columns must agree on.
fn heights_at(x: f32, z: f32, set_up: impl FnOnce(&mut Engine)) -> [f32; 2] {
    let (mut engine, handle) = play(
        "",
        "local function show(at) quad { pos = vec2(ground(at), cover(at)) } end
         function e.draw(fx) show(fx.origin) end
         e:emitter('probe', { burst = 1 }, function(p) show(p.origin) end)",
    );
    set_up(&mut engine);
    engine.instance(handle).set_origin([x, 0.0, z]);
    engine.update(0);
    let found = positions(&mut engine);
    assert_at(found[0], found[1]);
    [found[0].x, found[0].y]
}

fn grid(size: [u32; 2], heights: &[f32]) -> Option<HeightField> {
    Some(HeightField::new(size, heights.to_vec(), Vec3::ZERO, Vec3::X * 2.0, Vec3::Z * 2.0).unwrap())
}

/// A roof 3 m up and 8 m wide, over the origin.
fn shelter(engine: &mut Engine) {
    let roof = HeightField::new([8, 8], vec![3.0; 64], [-3.5, 0.0, -3.5], Vec3::X, Vec3::Z);
    engine.set_cover(roof.ok()).unwrap();
}

fn gat(size: [i32; 2], cell: impl Fn(usize) -> [f32; 4], cells: usize) -> Vec<u8> {
    let body = (0..cells).flat_map(|at| cell(at).into_iter().chain([0.0])).flat_map(f32::to_le_bytes);
    b"GRAT\x01\x02".iter().copied().chain(size.into_iter().flat_map(i32::to_le_bytes)).chain(body).collect()
}

#[test]
fn ground_is_interpolated_and_cover_has_sharp_edges() {
    let set_up = |engine: &mut Engine| {
        engine.set_ground(grid([2, 2], &[0.0, 2.0, 4.0, 6.0])).unwrap();
        engine.set_cover(grid([2, 2], &[9.0, -1.0, -1.0, -1.0])).unwrap();
    };
    assert_eq!(heights_at(1.0, 1.0, |_| ()), [0.0, 0.0]);
    assert_eq!(heights_at(0.75, 0.5, set_up), [1.75, 9.0]);
    assert_eq!(heights_at(1.25, 0.5, set_up), [2.25, 2.25]);
    assert_eq!(heights_at(50.0, -50.0, set_up), [2.0, 2.0]);
}

#[test]
fn a_part_of_a_height_field_can_be_updated_on_both_evaluators() {
    let mut engine = started(
        "e:emitter('probe', { burst = 1 }, function(p)
           local at = p.origin + vec3(2, 0, 2)
           quad { space = 'screen', pos = vec2(ground(at), cover(at)) + 0.5 }
         end)",
    );
    let (mut screen, view) = (Screen::new(), View::flat([10, 10]));
    engine.set_ground(grid([3, 3], &[1.0; 9])).and(engine.set_cover(grid([3, 3], &[2.0; 9]))).unwrap();
    assert_eq!(screen.shoot(&mut engine, &view).get_pixel(1, 2).0, [255; 3]);
    engine.update_ground([1, 1], [2, 1], &[4.0, 5.0]).and(engine.update_cover([1, 1], [1, 1], &[7.0])).unwrap();
    assert_eq!(screen.shoot(&mut engine, &view).get_pixel(4, 7).0, [255; 3]);
    assert_at(positions(&mut engine)[0], [4.5, 7.5, 0.0]);
    assert!(engine.update_ground([2, 2], [2, 1], &[0.0; 2]).is_err());
}

#[test]
fn a_gat_file_is_centred_with_its_first_row_in_the_south() {
    let file = gat([2, 2], |at| if at == 0 { [-5.0, -10.0, -15.0, -20.0] } else { [at as f32 * 5.0; 4] }, 4);
    let ground =
        |x, z| heights_at(x, z, |engine| engine.set_ground(HeightField::from_gat(&file, &limits()).ok()).unwrap())[0];
    assert_eq!([ground(-1.0, 1.0), ground(-0.5, 1.0), ground(-0.5, 0.5), ground(-1.0, 0.25)], [1.0, 1.5, 2.5, 2.5]);
    assert_eq!([ground(0.5, 0.5), ground(-0.5, -0.5), ground(0.5, -0.5)], [-1.0, -2.0, -3.0]);
}

#[test]
fn a_grey_picture_is_a_height_field() {
    let file =
        encode(GrayImage::from_fn(3, 3, |x, y| [if (x, y) == (2, 0) { 255 } else { 0 }].into()), ImageFormat::Png);
    let set_up = |engine: &mut Engine| engine.set_ground(HeightField::from_image(&file, 8.0, &limits()).ok()).unwrap();
    assert_eq!([heights_at(1.0, -1.0, set_up)[0], heights_at(0.5, -0.5, set_up)[0]], [8.0, 2.0]);
}

#[test]
fn an_oversized_gat_is_refused_from_its_header_and_no_damage_panics() {
    let huge = HeightField::from_gat(&gat([i32::MAX, 3000], |_| [0.0; 4], 0), &limits());
    assert_eq!(huge.unwrap_err().kind(), ErrorKind::Limit);

    let (mut engine, mut dice, mut read) = (engine(&[]), Dice::new(1), 0);
    for _ in 0..20_000 {
        let mut file = gat([3, 2], |at| [at as f32; 4], 6);
        for _ in 0..dice.below(4) {
            let (reach, any) = (dice.pick(&[14, file.len()]), dice.below(256) as u8);
            file[dice.below(reach)] = dice.pick(&[0, 1, 0x7F, 0x80, 0xFF, any]);
        }
        file.truncate(if dice.below(4) == 0 { dice.below(file.len()) } else { file.len() });
        if let Ok(ground) = HeightField::from_gat(&file, &limits()) {
            engine.set_ground(Some(ground)).unwrap();
            assert!(Vec3::from(engine.ground_at([dice.between(-3.0, 3.0), 0.0, dice.between(-3.0, 3.0)])).is_finite());
            read += 1;
        }
    }
    assert!((5000..15_000).contains(&read), "{read}");
}

#[test]
fn drift_follows_the_wind_and_what_has_landed_stays_put() {
    let (mut engine, _) = play(
        "",
        "e:emitter('dot', { burst = 1, life = 9 }, function(p) quad { pos = p.drift } quad { pos = p.drift_at(1) } end)",
    );
    engine.set_wind([2.0, 0.0, 0.0]);
    run(&mut engine, 1.99, 50.0);
    engine.set_wind([0.0, 0.0, 1.0]);
    run(&mut engine, 3.01, 50.0);
    let found = positions(&mut engine);
    assert_at(found[0], [4.0, 0.0, 3.0]);
    assert_at(found[1], [2.0, 0.0, 0.0]);
}

#[test]
fn fast_rain_splashes_on_a_thin_roof_and_never_gets_beneath() {
    let mut engine = weather("rain");
    shelter(&mut engine);
    engine.set_wind([6.0, 0.0, 2.0]);
    engine.instance(Handle::WEATHER).set_param("speed", 30).unwrap().set_param("length", 1).unwrap();
    let within = |pos: Vec3| pos.x.abs() < 3.99 && pos.z.abs() < 3.99;
    for _ in 0..30 {
        engine.update(1.0 / 15.0);
        let drawn = seen(&mut engine);
        let (splashes, drops): (Vec<&Seen>, _) = drawn.iter().partition(|seen| seen.emitter.ends_with("splashes"));
        let rings =
            splashes.iter().filter(|splash| splash.texture.as_deref() == Some("ring.png") && within(splash.pos));
        assert!(rings.clone().count() > 20 && rings.clone().all(|ring| ring.pos.y >= 3.0));
        let points = drops.iter().flat_map(|drop| (0..=8).map(|part| drop.pos + drop.extent * part as f32 / 8.0));
        assert_eq!(points.filter(|point| within(*point) && point.y < 3.0).count(), 0);
        assert!(drops.iter().filter(|drop| drop.pos.y < 3.0).count() > 100);
    }
}

#[test]
fn flakes_stay_put_as_the_camera_moves_and_surround_it_after_a_jump() {
    let mut engine = weather("snow");
    run(&mut engine, 1.0, 10.0);
    let first = seen(&mut engine);
    let strafed = seen_in(&mut engine, &looking_at(Vec3::new(0.5, 0.0, -0.3)));
    let clear = |(a, b): &(&Seen, &Seen)| a.alpha.min(b.alpha) > 0.2;
    let kept: Vec<_> = paired(&first, &strafed).into_iter().filter(clear).collect();
    assert!(kept.len() > first.len() / 3);
    kept.iter().for_each(|(a, b)| assert_at(a.pos, b.pos));

    let crowd = |flakes: &[Seen], spot: Vec3| {
        flakes.iter().filter(|flake| flake.pos.distance(spot + Vec3::Y * 4.0) < 4.0).count() as f64
    };
    for spot in [Vec3::new(5000.0, 0.0, 0.0), Vec3::new(-300.0, 0.0, 4000.0), Vec3::new(0.0, 200.0, 0.0)] {
        let (there, here) = (crowd(&seen_in(&mut engine, &looking_at(spot)), spot), crowd(&first, Vec3::ZERO));
        assert_near(there, here, here * 0.35);
    }
}

#[test]
fn nothing_jumps_when_the_origin_is_shifted() {
    let (spot, by) = (Vec3::new(700.0, 0.0, -300.0), Vec3::new(512.3, 0.0, -256.9));
    let mut screen = Screen::new();
    for name in engine(&[]).effects().filter(|name| !name.ends_with("2d") && !name.starts_with("tile")) {
        let mut engine = weather(name);
        engine.set_ground(grid([2, 2], &[0.0, 0.0, 0.0, 0.0])).unwrap();
        engine.set_wind([2.0, 0.0, 1.0]);
        engine.instance(Handle::WEATHER).set_origin(spot).set_target(spot + Vec3::X * 5.0);
        run_until_busy_at(&mut engine, spot);
        let mut before = seen_in(&mut engine, &looking_at(spot));
        let painted = before.iter().any(Seen::is_painted).then(|| screen.shoot(&mut engine, &looking_at(spot)));
        before.iter_mut().for_each(|seen| seen.shift(-by));
        engine.shift_origin(by);
        engine.update(0);
        println!("{name}");
        assert_same_frame(&before, &seen_in(&mut engine, &looking_at(spot - by)), 0.05);
        if let Some(painted) = painted {
            assert_alike(
                &format!("{name} shifted"),
                &painted,
                &screen.shoot(&mut engine, &looking_at(spot - by)),
                0.02,
            );
        }
    }
}

#[test]
fn a_host_in_its_own_space_gets_the_same_picture() {
    let picture = |space: Space| {
        let mut engine = engine(&[]).with_space(space);
        let to_host = |vector: Vec3| Vec3::from(space.to_host(vector));
        let [east, up, south] = [Vec3::X, Vec3::Y, Vec3::Z].map(to_host);
        let heights = [0.0, 1.0, 2.0, 0.5].map(|metres| metres * up.length()).to_vec();
        engine
            .set_ground(HeightField::new([2, 2], heights, -east * 9.0 - south * 9.0, east * 18.0, south * 18.0).ok())
            .unwrap();
        engine.set_wind(to_host(Vec3::new(3.0, 0.0, 1.0)));
        engine.set_weather("leaves", 0).unwrap();
        let missile = engine.play("missile").unwrap();
        engine.instance(missile).set_origin(-east * 2.0).set_forward(east).set_target(east * 3.0 + up);
        run(&mut engine, 0.8, 10.0);

        let mut view = looking_at(Vec3::ZERO);
        let axes = Mat4::from_mat3(glam::Mat3::from_cols(east, up, south));
        view.view = (Mat4::from_cols_array_2d(&view.view) * axes.inverse()).to_cols_array_2d();
        view.focus = view.focus.map(|focus| space.to_host(focus));
        view.fog = Some(mizzle::Fog::linear([0.0, 0.0, 1.0], 0.0, 30.0 * up.length()));
        Screen::new().shoot(&mut engine, &view)
    };
    let left_handed = Space::new([0.0, 100.0, 0.0], [0.0, 0.0, 100.0], [-100.0, 0.0, 0.0]).unwrap();
    for space in [Space::RAGNAROK, left_handed] {
        assert_alike("space", &picture(Space::METRES_Y_UP), &picture(space), 0.01);
    }
}

#[test]
fn drift_is_smooth_at_any_age() {
    for start in ["burst = 1", "rate = 0.002, prewarm = true"] {
        let mote = effect(
            "",
            &format!("e:emitter('a', {{ {start}, life = 1500 }}, function(p) quad {{ pos = p.drift }} end)"),
        );
        let manifest = "[weather.gale]\nwind = [8, 0, 2]\ngust = 1\nlayers = [{ effect = 'mote' }]";
        let mut engine = engine(&[("mote", &mote), ("effects/pack.toml", manifest)]);
        engine.set_weather("gale", 0).unwrap();
        for wait in [100.0, 155.0, 40.0, 600.0] {
            run(&mut engine, wait, 4.0);
            let mut before = seen(&mut engine);
            for _ in 0..120 {
                engine.update(1.0 / 60.0);
                let after = seen(&mut engine);
                let moves: Vec<_> = paired(&before, &after).iter().map(|(a, b)| a.pos.distance(b.pos)).collect();
                assert!(!moves.is_empty() && moves.iter().all(|moved| *moved < 0.45), "{moves:?} at {}", engine.time());
                before = after;
            }
        }
    }
}

#[test]
fn what_draw_wraps_stays_where_it_is_when_the_origin_is_shifted() {
    let body = "function e.draw(fx)
                  print('once')
                  for _, pos in { vec3(3, 1, 4), fx.origin + vec3(21, 0, 5), vec3(2, 0, 7) + fx.shift } do
                    quad { pos = wrap(pos, fx.camera.focus, vec3(10, 0, 13)) * vec3(1, 0, 1) }
                  end
                  quad { pos = wrap(vec3(17, 0, 1), vec3(0, 0, 0), 5) + fx.origin * vec3(1, 0, 1) }
                end";
    let (mut spot, mut engine) = (Vec3::new(700.0, 0.0, -300.0), started(body));
    for by in [Vec3::new(512.3, 0.0, -256.9), Vec3::new(-77.7, 0.0, 0.0)] {
        let mut before = seen_in(&mut engine, &looking_at(spot));
        before.iter_mut().for_each(|seen| seen.shift(-by));
        engine.take_diagnostics();
        engine.shift_origin(by);
        spot -= by;
        let after = seen_in(&mut engine, &looking_at(spot));
        assert_eq!(after.len(), 4);
        before.iter().zip(after).for_each(|(before, after)| assert_at(after.pos, before.pos));
        assert_told(&mut engine, "once");
    }
}

#[test]
fn positions_that_a_script_has_stored_follow_a_shift_of_the_origin() {
    let stateful = |update: &str| {
        format!(
            "e:emitter('dots', {{ burst = 1, life = 99, init = function(p) p.state.a = p.origin end,
               update = function(p, fx) local t = p.age / 9 p.state.a = {update} end }},
               function(p) quad {{ pos = p.state.a }} end)"
        )
    };
    for body in [
        stateful("p.origin * (1 - t) + fx.target * t"),
        stateful("p.origin * (1 - t) ^ 2 + (p.origin + vec3(0, 3, 0)) * 2 * t * (1 - t) + fx.target * t * t"),
        "function e.init(fx) fx.state.at, fx.state.step = fx.origin + vec3(1, 0, 0), vec3(0, 1, 0) end
         function e.draw(fx) quad { pos = fx.state.at + fx.state.step } end"
            .into(),
        "e:emitter('dots', { life = 99, attrs = { to = vec3(0, 0, 0), by = vec3(0, 0, 0) } }, function(p) quad { pos = p.to + p.by } end)
         function e.init(fx) fx:emit('dots', { to = fx.target, by = vec3(1, 0, 0) }) end"
            .into(),
    ] {
        let (mut engine, handle) = play("", &body);
        engine.instance(handle).set_origin([1.0, 1.0, 0.0]).set_target([3.0, 1.0, -2.0]);
        run(&mut engine, 1.0, 60.0);
        let (before, by) = (positions(&mut engine)[0], Vec3::new(64.0, 0.0, -32.0));
        engine.shift_origin(by);
        assert_at(seen_in(&mut engine, &looking_at(-by))[0].pos, before - by);
        assert_quiet(&engine);
    }
}

#[test]
fn smoke_in_gusts_is_the_same_at_any_frame_rate_and_still_when_paused() {
    let smoky = |fps: f64| {
        let mut engine = weather("storm");
        let handle = engine.play("campfire").unwrap();
        run(&mut engine, 6.0, fps);
        (engine, handle)
    };
    let fire = |engine: &mut Engine| -> Vec<Seen> {
        seen(engine).into_iter().filter(|seen| seen.effect == "campfire").collect()
    };
    let (mut engine, handle) = smoky(60.0);
    let before = fire(&mut engine);
    assert_same_frame(&before, &fire(&mut smoky(4.0).0), 0.05);
    engine.instance(handle).set_speed(0.0);
    run(&mut engine, 2.0, 60.0);
    let after = fire(&mut engine);
    paired(&before, &after).iter().for_each(|(before, after)| assert_at(after.pos, before.pos));
}

#[test]
fn a_mirrored_transform_turns_right_round() {
    let (mut engine, handle) = play("", "function e.draw(fx) quad { pos = fx.right } end");
    engine.update(0);
    let plain = positions(&mut engine)[0];
    engine.instance(handle).set_transform(glam::Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)).to_cols_array_2d());
    engine.update(0);
    assert_at(plain.abs(), Vec3::X);
    assert_at(positions(&mut engine)[0], -plain);
}

#[test]
fn an_origin_shift_repeats_nothing_that_init_did() {
    let (mut engine, _) = play(
        "",
        "e:emitter('a', { life = 9, rate = function() return 0 end }, function(p) quad { pos = p.origin } end)
         function e.init(fx) fx.state.home = fx.origin fx:event('born') fx:emit('a') end",
    );
    assert_eq!(run(&mut engine, 0.1, 60.0), ["born"]);
    engine.shift_origin([3.0, 0.0, 0.0]);
    assert_eq!((run(&mut engine, 0.1, 60.0).len(), seen(&mut engine).len()), (0, 1));
}
