//! What scripts can ask about the place, and what the engine does with it.

use glam::{Mat4, Vec3, Vec4};
use mizzle::{Engine, Handle, HeightField, SceneryKind, View};

use crate::support::level::*;
use crate::support::pictures::{assert_alike, assert_color, centre};
use crate::support::screen::{Screen, assert_drawn_alike, every_way};
use crate::support::*;

/// What a callback, an emitter's `update` and a particle function make of one question about `at`.
fn answers(question: &str, at: Vec3, set_up: impl FnOnce(&mut Engine)) -> Vec<f32> {
    let (mut engine, _) = play(
        "",
        &format!(
            "local at = vec3({}, {}, {}) local function ask() return math.max({question}, -999) end
             local function show(answer) quad {{ pos = vec3(answer, 0, 0) }} end
             function e.draw() show(ask()) end
             e:emitter('a', {{ burst = 1 }}, function(p) show(ask() + 0 * p.age) end)
             e:emitter('b', {{ burst = 1, init = function(p) p.state.n = ask() end }}, function(p) show(p.state.n) end)",
            at.x, at.y, at.z
        ),
    );
    set_up(&mut engine);
    engine.prepare_scenery(at);
    engine.update(0);
    assert_quiet(&engine);
    seen_in(&mut engine, &looking_at(at)).iter().map(|seen| seen.pos.x).collect()
}

#[track_caller]
fn assert_answers(question: &str, at: [f32; 3], wanted: std::ops::RangeInclusive<f32>, set_up: fn(&mut Engine)) {
    let found = answers(question, at.into(), set_up);
    assert!(found.len() == 3 && found.iter().all(|answer| wanted.contains(answer)), "{question} at {at:?}: {found:?}");
}

#[test]
fn triangles_give_floors_roofs_and_water() {
    for (question, at, wanted) in [
        ("ground(at)", [0.0, 9.0, 0.0], 0.0),
        ("cover(at)", [0.0, 0.0, 0.0], 4.0),
        ("surface_below(at)", [0.0, 9.0, 0.0], 4.0),
        ("surface_below(at)", [0.0, 4.0, 0.0], 4.0),
        ("surface_below(at)", [0.0, 3.0, 0.0], 0.0),
        ("surface_below(at)", [0.0, -5.0, 0.0], 0.0),
        ("surface_below(at)", [8.0, 3.0, 7.0], 0.0),
        ("cover(at)", [8.0, 0.0, 7.0], 0.5),
        ("water_level(at)", [8.0, 0.0, 7.0], 0.5),
        ("water_level(at)", [0.0, 0.0, 7.0], -999.0),
        ("ground(at)", [300.0, 0.0, 0.0], 0.0),
    ] {
        assert_answers(question, at, wanted - 1e-3..=wanted + 1e-3, build_farm);
    }
}

#[test]
fn indoors_is_one_in_a_room_and_between_in_a_doorway_or_under_an_awning() {
    for (at, wanted) in [
        ([0.0, 1.0, 8.0], 0.0..=0.0),
        ([0.0, 3.4, -11.0], 0.0..=0.0),
        ([5.4, 1.0, -11.0], 0.0..=0.0),
        ([0.0, 0.0, -11.0], 1.0..=1.0),
        ([4.9, 2.5, -15.9], 1.0..=1.0),
        ([3.0, 1.0, -6.15], 1.0..=1.0),
        ([0.0, 1.0, -5.85], 0.5..=0.95),
        ([3.0, 1.0, -5.6], 0.2..=0.8),
        ([0.0, 1.0, 0.0], 0.15..=0.4),
    ] {
        assert_answers("indoors(at)", at, wanted, build_farm);
    }
}

#[test]
fn a_tall_building_has_the_floor_that_the_camera_is_on() {
    fn tower(engine: &mut Engine) {
        let floor = |storey: u8| [[-5.0, f32::from(storey) * 3.0 - 0.3, -5.0], [5.0, f32::from(storey) * 3.0, 5.0]];
        build(engine, &(0..20).map(floor).collect::<Vec<_>>());
    }
    for height in [0.0, 15.0, 33.0, 57.0] {
        assert_answers("surface_below(at)", [1.0, height + 1.0, 1.0], height..=height, tower);
    }
}

fn roofed_field(engine: &mut Engine) {
    let field = |size, heights| HeightField::new(size, heights, [-4.0, 0.0, -4.0], Vec3::X, Vec3::Z).ok();
    engine.set_ground(field([1, 1], vec![1.0])).and(engine.set_cover(field([9, 9], vec![5.0; 81]))).unwrap();
}

#[test]
fn height_fields_answer_what_they_can() {
    assert_answers("surface_below(at)", [0.0, 6.0, 0.0], 5.0..=5.0, roofed_field);
    assert_answers("surface_below(at)", [0.0, 3.0, 0.0], 1.0..=1.0, roofed_field);
    assert_answers("indoors(at)", [0.0, 2.0, 0.0], 1.0..=1.0, roofed_field);
    assert_answers("indoors(at)", [4.0, 2.0, 4.0], 0.2..=0.7, roofed_field);
    assert_answers("indoors(at)", [6.0, 2.0, 0.0], 0.0..=0.0, roofed_field);
    assert_answers("water_level(at)", [0.0, 2.0, 0.0], -999.0..=-999.0, roofed_field);
    // A house of triangles on a ground that is a field.
    assert_answers("indoors(at)", [0.0, 1.0, -11.0], 1.0..=1.0, |engine| {
        engine.set_ground(HeightField::new([1, 1], vec![0.0], Vec3::ZERO, Vec3::X, Vec3::Z).ok()).unwrap();
        build(engine, &HOUSE);
    });
}

#[test]
fn the_gpu_and_the_cpu_give_one_answer() {
    for set_up in [build_farm, roofed_field, |engine: &mut Engine| (build_farm(engine), roofed_field(engine)).1] {
        let mut engine = started(
            "e:emitter('a', { burst = 4096, life = 9 }, function(p)
               local cell = vec2(p.index % 64, p.index // 64)
               local at = vec3(cell.x - 31.97, 0, cell.y - 31.97) * (0.4 + 3 * (p.index % 2)) + vec3(0, 0.9 + p.index % 3 * 2, 0)
               local water = water_level(at) > 0 and 0.3 or 0
               local color = vec3(surface_below(at) / 5, indoors(at), cover(at) / 8 + ground(at) / 9 + water)
               quad { space = 'screen', pos = cell + vec2(0.5, 0.5), color = color }
             end)",
        );
        set_up(&mut engine);
        engine.prepare_scenery(Vec3::ZERO);
        let mut view = looking_at(Vec3::ZERO);
        view.size = [64, 64];
        let pictures = every_way(&mut engine, &view);
        assert!(pictures[0].pixels().any(|pixel| pixel[1] == 255));
        for other in &pictures[1..] {
            pictures[0].pixels().zip(other.pixels()).for_each(|(a, b)| assert_color(a.0, b.0));
        }
    }
}

/// Casts from the origin to the target: in `draw`, and in an emitter's `init`.
fn caster(set_up: impl FnOnce(&mut Engine)) -> impl FnMut(Vec3, Vec3) -> Option<(Vec3, Vec3)> {
    let script = effect(
        "",
        "local function show(hit, pos, normal) if hit then line { from = pos, to = pos + normal } end end
         function e.draw(fx) show(raycast(fx.origin, fx.target)) end
         e:emitter('a', { burst = 1, init = function(p, fx)
           p.state.hit, p.state.pos, p.state.normal = raycast(p.origin, fx.target)
         end }, function(p) show(p.state.hit, p.state.pos, p.state.normal) end)",
    );
    let mut engine = engine(&[("test", &script)]);
    set_up(&mut engine);
    move |from, to| {
        engine.kill_all();
        let handle = engine.play("test").unwrap();
        engine.instance(handle).set_origin(from).set_target(to);
        engine.update(0);
        assert_quiet(&engine);
        let hits: Vec<_> = seen(&mut engine).iter().map(|seen| (seen.pos, seen.extent)).collect();
        assert!(hits.is_empty() || (hits.len() == 2 && hits[0].0.distance(hits[1].0) < 1e-3), "{hits:?}");
        hits.first().copied()
    }
}

#[track_caller]
fn assert_hit(found: Option<(Vec3, Vec3)>, pos: [f32; 3], normal: Vec3) {
    assert_at(found.unwrap().0, pos);
    assert!(found.unwrap().1.distance(normal) < 0.02, "{found:?}");
}

#[test]
fn a_ray_meets_triangles_water_fields_and_the_bare_ground() {
    let mut cast = caster(build_farm);
    assert_hit(cast(ROOM + Vec3::Y, ROOM + Vec3::new(99.0, 1.0, 0.0)), [5.0, 1.0, -11.0], Vec3::NEG_X);
    assert_hit(cast(Vec3::Y, Vec3::Y * 9.0), [0.0, 3.7, 0.0], Vec3::NEG_Y);
    assert_hit(cast(Vec3::new(7.0, 2.0, 8.0), Vec3::new(7.0, -2.0, 8.0)), [7.0, 0.5, 8.0], Vec3::Y);
    assert!(cast(ROOM + Vec3::Y, Vec3::Y).is_none(), "through the door");
    assert!(cast(Vec3::Y, Vec3::Y).is_none());

    assert_hit(caster(|_| ())(Vec3::new(0.0, 1.0, 0.0), Vec3::new(2.0, -1.0, 0.0)), [1.0, 0.0, 0.0], Vec3::Y);
    assert_hit(caster(roofed_field)(Vec3::Y * 9.0, Vec3::ZERO), [0.0, 5.0, 0.0], Vec3::Y);
    let wall = HeightField::new([5, 1], vec![0.0, 0.0, 5.0, 0.0, 0.0], Vec3::ZERO, Vec3::X, Vec3::Z).ok();
    let mut cast = caster(|engine| engine.set_ground(wall).unwrap());
    assert_hit(cast(Vec3::Y, Vec3::new(80.0, 1.0, 0.0)), [1.2, 1.0, 0.0], Vec3::new(-5.0, 1.0, 0.0).normalize());
}

#[test]
fn a_ray_finds_the_nearest_of_many_boxes_as_parts_come_and_go() {
    let mut dice = Dice::new(5);
    let mut point = move || Vec3::new(dice.between(-30.0, 30.0), dice.between(1.0, 9.0), dice.between(-30.0, 30.0));
    let parts: Vec<Vec<Block>> =
        (0..12).map(|_| (0..120).map(|_| point()).map(|low| [low.into(), (low + 1.0).into()]).collect()).collect();
    let mut cast = caster(|engine| {
        let ids: Vec<_> = parts.iter().map(|part| add(engine, corners(part), SceneryKind::Solid)).collect();
        engine.prepare_scenery(Vec3::ZERO);
        ids.into_iter().step_by(2).for_each(|id| _ = engine.remove_scenery(id));
    });
    for _ in 0..200 {
        let (from, to) = (point(), point());
        let crossings = |&[low, high]: &Block| {
            let [a, b] = [low, high].map(|side| (Vec3::from(side) - from) / (to - from));
            let span = [a.min(b).max_element(), a.max(b).min_element()];
            span.into_iter().filter(move |along| span[0] <= span[1] && (0.0..=1.0).contains(along))
        };
        let nearest = parts.iter().skip(1).step_by(2).flatten().flat_map(crossings).reduce(f32::min);
        let found = cast(from, to);
        assert_eq!(found.is_some(), nearest.is_some());
        found.into_iter().zip(nearest).for_each(|(found, along)| assert_at(found.0, from.lerp(to, along)));
    }
}

#[test]
fn a_raycast_in_a_particle_function_says_where_it_belongs() {
    let (mut engine, _) = play("", "e:emitter('a', { burst = 1 }, function(p) raycast(p.origin, p.origin * 2) end)");
    assert_eq!(assert_told(&mut engine, "call it in an emitter's `update`").line, Some(2));
}

#[test]
fn there_is_no_wind_indoors_but_for_weather() {
    let blown = |body: &str, origin: Vec3| {
        let (mut engine, handle) = play("", body);
        build_farm(&mut engine);
        engine.set_wind([2.0, 0.0, 0.0]);
        engine.instance(handle).set_origin(origin);
        run(&mut engine, 1.0, 10.0);
        positions(&mut engine).iter().map(|pos| pos.x.round()).collect::<Vec<_>>()
    };
    let smoke =
        "e:emitter('a', { burst = 1, life = 9 }, function(p, fx) quad { pos = p.drift } quad { pos = fx.wind } end)
                 function e.draw(fx) quad { pos = fx.wind } end";
    assert_eq!(blown(smoke, Vec3::Z * 9.0), [2.0; 3]);
    assert_eq!(blown(smoke, ROOM), [0.0; 3]);
    assert_eq!(blown(&smoke.replace("p.drift", "wrap(p.drift, vec3(0, 0, 0), 50)"), ROOM), [2.0; 3]);
}

#[test]
fn it_rains_on_a_level_below_zero_whose_ground_is_not_given() {
    let (mut engine, spot) = (weather("rain"), Vec3::Y * -20.0);
    engine.instance(Handle::WEATHER).set_origin(spot);
    run(&mut engine, 1.0, 10.0);
    let is_near = |seen: &&Seen| seen.alpha > 0.05 && (seen.pos.y + 19.0).abs() < 1.0;
    assert!(seen_in(&mut engine, &looking_at(spot)).iter().filter(is_near).count() > 300);
    seen(&mut engine);
    assert_eq!(engine.ground_at(Vec3::ZERO), [0.0; 3]);
}

#[test]
fn haze_fades_primitives_in_every_part_of_a_frame() {
    let haze =
        effect("layer = -5", "function e.draw() haze { color = '#0000ff', density = math.log(2) / 5, start = 3 } end");
    let dot = effect(
        "",
        "e:emitter('a', { burst = 1 }, function() quad { pos = vec3(0, 1.7, 0), size = 0.5, color = '#ff0000' } end)",
    );
    let mut engine = engine(&[("mist", &haze), ("dot", &dot)]);
    let mist = engine.play("mist").unwrap();
    engine.play("dot").unwrap();
    engine.update(0);
    let mut view = looking_at(Vec3::ZERO);
    assert_color(centre(&assert_drawn_alike("haze", &mut engine, &view, 0.02)), [128, 0, 128]);
    let mut shoot_in_parts = |engine: &mut Engine| {
        engine.update(0.01);
        view.layers = f64::NEG_INFINITY..-1.0;
        engine.frame(&view);
        view.layers = -1.0..f64::INFINITY;
        centre(&Screen::new().shoot(engine, &view))
    };
    assert_color(shoot_in_parts(&mut engine), [128, 0, 128]);
    engine.instance(mist).kill();
    assert_color(shoot_in_parts(&mut engine), [255, 0, 0]);
}

#[test]
fn a_fill_can_have_a_layer_of_its_own() {
    let mut engine = started("function e.draw() fill { alpha = 0.1 } fill { alpha = 0.2, layer = -50 } end");
    let mut alphas = |layers| {
        let mut view = View::flat([4, 4]);
        view.layers = layers;
        seen_in(&mut engine, &view).iter().map(|seen| seen.alpha).collect::<Vec<_>>()
    };
    assert_eq!([alphas(-99.0..99.0), alphas(-99.0..-1.0), alphas(-1.0..99.0)], [vec![0.2, 0.1], vec![0.2], vec![0.1]]);
}

#[test]
fn an_oblique_near_plane_changes_nothing_that_is_beyond_it() {
    let mut engine = started(
        "local T = texture(function(px) return px.scene.pos * vec3(0.05, 0.05, 0) + vec3(0.5, 0.3, 0.5 - px.scene.pos.z / 9) end)
         function e.draw()
           fill { space = 'world', texture = T }
           quad { pos = vec3(3, 1.7, -1), size = 3, soft = 4 }
         end",
    );
    // The depth buffer is all one value, so the wall that it stands for leans as the lens does.
    let plain = looking_at(Vec3::ZERO);
    let lens = Mat4::from_cols_array_2d(&plain.projection);
    let mut rows = lens.transpose();
    rows.z_axis += rows.x_axis * 0.002;
    let mut oblique = plain.clone();
    oblique.projection = rows.transpose().to_cols_array_2d();
    let mut screen = Screen::with(|options| options.depth_format = Some(wgpu::TextureFormat::Depth32Float));
    (screen.soft, screen.depth) = (true, lens.project_point3(Vec3::NEG_Z * 10.0).z);
    let pictures = screen.shoot_each(&mut engine, &oblique);
    pictures.iter().for_each(|other| assert_alike("oblique", &pictures[0], other, 0.02));

    let to_world = (rows.transpose() * Mat4::from_cols_array_2d(&plain.view)).inverse();
    let wall_at = |x: u32| {
        let point = to_world * Vec4::new((x as f32 + 0.5) / 128.0 - 1.0, -1.0 / 144.0, screen.depth, 1.0);
        point.truncate() / point.w
    };
    let color_at = |x: u32| wall_at(x) * Vec3::new(0.05, 0.05, -1.0 / 9.0) + Vec3::new(0.5, 0.3, 0.5);
    let bytes = |color: Vec3| color.to_array().map(|part| (part * 255.0).round() as u8);
    assert_color(pictures[0].get_pixel(40, 72).0, bytes(color_at(40)));
    let linear = |part: f32| crate::support::pictures::to_linear(part.into());
    let softness = f64::from(-1.0 - wall_at(172).z) / 4.0;
    let found = f32::from(pictures[0].get_pixel(172, 72)[1]) / 255.0;
    assert_near(linear(found), linear(color_at(172).y) * (1.0 - softness) + softness, 0.02);
}
