//! 2D games: the map view, and triangles in pixels.

use glam::{Vec2, Vec3};
use image::RgbImage;
use mizzle::{Blend, Engine, HeightField, Map, PixelMesh, Space, View};

use crate::support::screen::{Screen, every_way};
use crate::support::*;

/// x to the right, y down, and then the height.
fn in_pixels(engine: Engine) -> Engine {
    engine.with_space(Space::new([32.0, 0.0, 0.0], [0.0, 0.0, 32.0], [0.0, 32.0, 0.0]).unwrap())
}

/// The middle and the size of what is lit.
fn patch(picture: &RgbImage) -> [Vec2; 2] {
    let lit =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 128).map(|(x, y, _)| Vec2::new(x as f32, y as f32));
    let (low, high) = lit.fold((Vec2::MAX, Vec2::MIN), |(low, high), spot| (low.min(spot), high.max(spot + 1.0)));
    [low.midpoint(high), high - low]
}

#[test]
fn on_a_map_tiles_and_sprites_are_square_and_heights_go_up_the_screen() {
    for (fields, zoom, middle, size) in [
        ("pos = fx.origin, facing = 'ground'", 1.0, [148.0, 82.0], 32.0),
        ("pos = fx.origin + vec3(0, 1, 0)", 1.0, [148.0, 50.0], 32.0),
        ("pos = fx.origin + vec3(0, 0, -1)", 2.0, [168.0, 28.0], 64.0),
    ] {
        let mut engine =
            in_pixels(engine(&[("test", &effect("", &format!("function e.draw(fx) quad {{ {fields} }} end")))]));
        let handle = engine.play("test").unwrap();
        engine.instance(handle).set_origin([5020.0, 3010.0, 0.0]);
        engine.update(0);
        let mut map = Map::new([5000.0, 3000.0, 0.0], 32.0);
        map.zoom = zoom;
        let view = View::of_map(map, [256, 200]);
        for [found, extent] in every_way(&mut engine, &view).iter().map(patch) {
            assert!(
                found.distance(Vec2::from(middle) + Vec2::Y * 28.0) < 1.0 && extent.distance(Vec2::splat(size)) < 1.5,
                "{fields}: {found} {extent}"
            );
        }
    }
}

#[test]
fn a_spell_that_a_view_with_no_camera_cannot_show_is_a_warning() {
    let mut engine = engine(&[]);
    let heal = engine.play("heal").unwrap();
    engine.instance(heal).set_origin([400.0, 300.0, 0.0]);
    engine.update(0.2);
    seen_in(&mut engine, &View::flat(SIZE));
    assert_told(&mut engine, "give the view a map");
}

#[test]
fn every_bundled_effect_but_those_of_the_sky_shows_on_a_map() {
    let (view, mut screen) = (View::of_map(Map::new(Vec3::ZERO, 12.0), SIZE), Screen::new());
    screen.grey = 0.3;
    let plain = screen.shoot(&mut engine(&[]), &view);
    for name in SPELLS.into_iter().chain(["rain", "snow", "leaves", "fog", "fireflies", "ef_rain", "cloud_shadows"]) {
        let mut engine = weather(name);
        engine.instance(mizzle::Handle::WEATHER).set_target([3.0, 0.0, 0.0]);
        run(&mut engine, if SPELLS.contains(&name) { 0.3 } else { 3.0 }, 10.0);
        assert!(screen.shoot(&mut engine, &view) != plain, "{name}");
        assert_quiet(&engine);
    }
}

#[test]
fn rain_and_snow_keep_out_of_a_maps_houses_at_any_zoom() {
    for (name, zoom) in [("rain_2d", 1.0), ("rain_2d", 2.0), ("snow_2d", 0.5)] {
        let mut engine = weather(name);
        // The west is under a roof.
        let roofs = HeightField::new([2, 1], vec![3.0, -9.0], Vec3::ZERO, Vec3::X * 200.0, Vec3::Z * 200.0);
        engine.set_cover(roofs.ok()).unwrap();
        engine.update(0.1);
        let mut map = Map::new(Vec3::X * 100.0, 32.0);
        map.zoom = zoom;
        let mut falling = seen_in(&mut engine, &View::of_map(map, [640, 480]));
        falling.retain(|seen| seen.emitter != "mist");
        assert!(falling.len() > 100 && falling.iter().all(|seen| seen.pos.x > 300.0), "{name}");
    }
}

/// Checks what every such mesh promises, and returns its triangles' area.
fn area_in_pixels(engine: &mut Engine, view: &View, mesh: &mut PixelMesh) -> f32 {
    engine.frame(view).tessellate_in_pixels(mesh);
    let size = Vec2::new(view.size[0] as f32, view.size[1] as f32);
    let is_within = |pair: [f32; 2], most: Vec2| Vec2::from(pair).clamp(Vec2::ZERO, most) == pair.into();
    assert!(mesh.vertices().iter().all(|vertex| is_within(vertex.position, size) && is_within(vertex.uv, Vec2::ONE)));
    assert_eq!(mesh.depths().len(), mesh.vertices().len());
    let mut area = 0.0;
    for batch in mesh.batches() {
        let vertices = &mesh.vertices()[batch.vertices.start as usize..batch.vertices.end as usize];
        assert!(vertices.len() <= 65_535);
        for triangle in mesh.indices()[batch.indices.start as usize..batch.indices.end as usize].as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| Vec2::from(vertices[usize::from(index)].position));
            area += f64::from((b - a).perp_dot(c - a).abs()) / 2.0;
        }
    }
    area as f32
}

#[test]
fn tiles_are_cut_apart_and_cover_the_view_once() {
    let (mut mesh, mut engine) = (
        PixelMesh::default(),
        started("function e.draw() fill { texture = texture 'dot.png', tile = 32, offset = vec2(5, 5) } end"),
    );
    assert_near(area_in_pixels(&mut engine, &View::flat([100, 50]), &mut mesh), 5000, 0.1);
    assert_eq!(mesh.vertices().len(), 4 * 4 * 3);
    let corner = mesh.vertices().iter().find(|vertex| vertex.position == [0.0; 2]).unwrap();
    assert_eq!(corner.uv, [27.0 / 32.0; 2]);

    let mut specks = started("function e.draw() fill { texture = texture 'dot.png', tile = 0.01 } end");
    assert!(area_in_pixels(&mut specks, &View::flat([1920, 1080]), &mut mesh) < 100.0);
}

#[test]
fn a_floor_that_passes_under_the_camera_is_cut_to_the_view() {
    let mut engine = started("function e.draw() quad { pos = vec3(0, 0, 0), size = 3000, facing = 'ground' } end");
    let area = area_in_pixels(&mut engine, &looking_at(Vec3::ZERO), &mut PixelMesh::default());
    assert_near(area, 256 * 72, 100.0);
}

#[test]
fn a_crowd_is_split_for_16_bit_indices_and_alpha_is_straight_but_where_it_multiplies() {
    let mut engine = started(
        "e:emitter('a', { burst = 40000 }, function() quad { space = 'screen', pos = vec2(9, 9), size = 2, alpha = 0.2 } end)
         function e.draw() fill { texture = texture 'dot.png', alpha = 0.2, blend = 'multiply' } end",
    );
    let mut mesh = PixelMesh::default();
    assert_near(area_in_pixels(&mut engine, &View::flat([20, 20]), &mut mesh), 160_400, 1.0);
    let colors = mesh.batches().iter().map(|batch| (batch.blend, mesh.vertices()[batch.vertices.start as usize].color));
    let straight = (Blend::Alpha, [255, 255, 255, 51]);
    assert_eq!(colors.collect::<Vec<_>>(), [straight, straight, straight, (Blend::Multiply, [51; 4])]);
    let (_, texels) = mesh.new_textures()[0].levels().next().unwrap();
    assert!(texels.chunks(4).all(|texel| texel[0] <= texel[3]));
}
