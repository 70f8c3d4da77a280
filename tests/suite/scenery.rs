//! The host's triangles: how they are taken in, followed and taken out.

use glam::{Mat4, Vec3};
use mizzle::{Engine, ErrorKind, Pack, SceneryKind, Space, Triangles};

use crate::support::level::*;
use crate::support::*;

/// Shows the cover around a camera, as shaders find it.
const SURVEYOR: &str = "e:emitter('a', { burst = 50, life = 1e5 }, function(p, fx)
    local at = fx.camera.focus + random(vec3(-6, 0, -6), vec3(6, 0, 6))
    quad { pos = vec3(at.x, cover(at), at.z) } end)";

fn cover_near(engine: &mut Engine, spot: Vec3, id: u8) -> Vec<Vec3> {
    let mut view = looking_at(spot);
    view.id = id;
    seen_in(engine, &view).iter().map(|seen| seen.pos).collect()
}

fn is_on_hills(points: &[Vec3]) -> bool {
    points.len() == 50 && points.iter().all(|point| (point.y - hill_height(point.x, point.z)).abs() < 0.03)
}

fn on_hills(side: u32) -> Engine {
    let mut engine = started(SURVEYOR);
    engine.add_scenery(hills(side), Mat4::IDENTITY.to_cols_array_2d(), SceneryKind::Solid).unwrap();
    engine
}

#[test]
fn a_level_is_taken_in_over_several_updates_and_follows_a_runner() {
    let mut engine = on_hills(300);
    let mut updates = 0;
    while !engine.is_scenery_ready() {
        cover_near(&mut engine, Vec3::ZERO, 0);
        engine.update(1.0 / 60.0);
        updates += 1;
    }
    assert!((20..600).contains(&updates), "{updates}");
    for frame in 0..600 {
        engine.update(1.0 / 60.0);
        assert!(is_on_hills(&cover_near(&mut engine, Vec3::new(0.8, 0.0, -0.6) * frame as f32 / 6.0, 0)), "{frame}");
    }
}

#[test]
fn each_of_two_cameras_far_apart_has_the_detail() {
    let mut engine = on_hills(200);
    let spots = [Vec3::new(-80.0, 0.0, 0.0), Vec3::new(80.0, 0.0, 40.0)];
    engine.prepare_scenery(spots[0]);
    let mut are_right = [false; 2];
    for _ in 0..10 {
        engine.update(0.01);
        are_right = [0, 1].map(|id| is_on_hills(&cover_near(&mut engine, spots[id], id as u8)));
    }
    assert_eq!(are_right, [true; 2]);
}

#[test]
fn a_level_takes_at_most_three_times_the_memory_of_its_triangles() {
    let (mut engine, before) = (engine(&[]), allocations::held());
    let triangles = hills(708);
    let own = allocations::held() - before;
    assert!(triangles.count() > 1_000_000);
    engine.add_scenery(triangles, Mat4::IDENTITY.to_cols_array_2d(), SceneryKind::Solid).unwrap();
    let mut most = 0;
    while !engine.is_scenery_ready() {
        engine.frame(&looking_at(Vec3::ZERO));
        engine.update(0.01);
        most = most.max(allocations::held() - before);
    }
    assert!(most <= 3 * own, "{most} for {own}");
}

#[test]
fn what_is_added_or_removed_shows_within_a_few_updates() {
    let mut engine = started(SURVEYOR);
    build(&mut engine, &[LAWN]);
    let highest = |engine: &mut Engine| {
        run(engine, 0.1, 60.0);
        cover_near(engine, Vec3::ZERO, 0).iter().map(|point| point.y).fold(f32::MIN, f32::max)
    };
    assert_eq!(highest(&mut engine), 0.0);
    let deck = add(&mut engine, corners(&[DECK]), SceneryKind::Solid);
    assert_eq!(highest(&mut engine), 4.0);
    assert!(engine.remove_scenery(deck) && !engine.remove_scenery(deck));
    assert_eq!(highest(&mut engine), 0.0);
}

#[test]
fn a_transform_a_mirror_and_the_hosts_space_are_followed() {
    let left_handed = Space::new([0.0, 100.0, 0.0], [0.0, 0.0, 100.0], [-100.0, 0.0, 0.0]).unwrap();
    for (space, mirror) in
        [(Space::default(), 1.0), (Space::default(), -1.0), (left_handed, 1.0), (Space::RAGNAROK, -1.0)]
    {
        let mut engine = Engine::new(Pack::builtin(), limits()).with_space(space);
        let to_host = |point: [f32; 3]| Vec3::from(space.to_host(point));
        let axes = Mat4::from_mat3(glam::Mat3::from_cols_array_2d(
            &[Vec3::X, Vec3::Y, Vec3::Z].map(|axis| space.to_host(axis)),
        ));
        let placing = axes * Mat4::from_translation(Vec3::Y * 7.0) * Mat4::from_scale(Vec3::new(mirror, 1.0, 1.0));
        let triangles = Triangles::new(corners(&[LAWN, DECK]), Vec::new()).unwrap();
        engine.add_scenery(triangles, placing.to_cols_array_2d(), SceneryKind::Solid).unwrap();
        engine.prepare_scenery(Vec3::ZERO);
        assert_at(engine.ground_at(to_host([1.0, 0.0, 1.0])).into(), to_host([1.0, 7.0, 1.0]));
        assert_at(engine.surface_below(to_host([1.0, 20.0, 1.0])).into(), to_host([1.0, 11.0, 1.0]));
    }
}

#[test]
fn the_scenery_follows_a_shift_of_the_origin() {
    let mut engine = started(SURVEYOR);
    build_farm(&mut engine);
    let (before, by) = (cover_near(&mut engine, Vec3::ZERO, 0), Vec3::new(512.0, 30.0, -64.0));
    engine.shift_origin(by);
    before.iter().zip(cover_near(&mut engine, -by, 0)).for_each(|(before, after)| assert_at(after, before - by));
    add(&mut engine, corners(&[[[0.0, 0.0, 0.0], [1.0, 1.0, 1.0]]]), SceneryKind::Solid);
    engine.update(0);
    assert_at(engine.cover_at([0.5, 0.0, 0.5]).into(), [0.5, 1.0, 0.5]);
    assert_eq!(engine.indoors(ROOM - by), 1.0);
}

#[test]
fn bad_triangles_are_refused_or_left_out_and_harm_nothing_else() {
    assert!(Triangles::new(vec![[0.0; 3]; 4], Vec::new()).unwrap_err().to_string().contains("whole triangles"));
    assert!(Triangles::new(vec![[0.0; 3]; 3], vec![0, 1, 3]).unwrap_err().to_string().contains("vertex 3"));
    let mut limits = limits();
    limits.triangles = 100;
    let mut engine = Engine::new(pack(&[("test", &effect("", SURVEYOR))]), limits);
    engine.play("test").unwrap();
    let identity = Mat4::IDENTITY.to_cols_array_2d();
    assert_eq!(engine.add_scenery(hills(10), identity, SceneryKind::Solid).unwrap_err().kind(), ErrorKind::Limit);
    assert!(engine.add_scenery(hills(1), [[f32::NAN; 4]; 4], SceneryKind::Solid).is_err());

    let mut soup = corners(&[LAWN]);
    for bad in [f32::NAN, f32::INFINITY, -3e38, 2e6] {
        soup.extend([[0.0, 9.0, 0.0], [0.0, 9.0, 5.0], [bad, 9.0, 0.0]]);
    }
    soup.extend([[1.0, 9.0, 1.0]; 3].into_iter().chain([[0.0, 9.0, 0.0], [1.0, 9.0, 1.0], [2.0, 9.0, 2.0]]));
    add(&mut engine, soup, SceneryKind::Solid);
    add(&mut engine, Vec::new(), SceneryKind::Water);
    engine.prepare_scenery(Vec3::ZERO);
    engine.update(0);
    assert_told(&mut engine, "a vertex is not finite");
    assert!(cover_near(&mut engine, Vec3::ZERO, 0).iter().all(|point| point.y == 0.0));
}

#[test]
fn a_heap_of_huge_triangles_cannot_hold_an_update() {
    let mut engine = weather("storm");
    let sheet =
        |layer: u32| [[-9e5, 0.0, -9e5], [0.0, 0.0, 9e5], [9e5, 0.0, -9e5]].map(|[x, _, z]| [x, layer as f32, z]);
    add(&mut engine, (0..50_000).flat_map(sheet).collect(), SceneryKind::Solid);
    for _ in 0..200 {
        engine.update(0.01);
        engine.frame(&looking_at(Vec3::ZERO));
    }
    assert!(!engine.is_scenery_ready() && engine.cover_at(Vec3::ZERO)[1] > 0.0);
}
