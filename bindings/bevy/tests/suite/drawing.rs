use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, Viewport};
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_mizzle::prelude::*;

use crate::game::*;

fn drawing(call: &str) -> String {
    format!(
        "local own = effect {{}}\nown:emitter('one', {{ burst = 1, life = math.huge }}, function(_, fx) {call} end)\nreturn own"
    )
}

#[track_caller]
fn assert_near(found: [u8; 3], wanted: [u8; 3]) {
    assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 4), "{found:?} is not {wanted:?}");
}

#[test]
fn every_kind_of_target_shows_the_same_colours_and_hides_behind_meshes() {
    let mut game = Game::new(&[("square", SQUARE)]);
    let camera = game.camera();
    game.spawn(MizzleEffect::new("square").with_param("tint", Color::srgb_u8(200, 100, 50)));
    game.mesh(Rectangle::new(1.0, 1.0), unlit(Color::srgb(0.0, 1.0, 0.0)), Vec3::new(0.6, 0.0, 1.0));
    for (msaa, is_hdr) in [(Msaa::Off, false), (Msaa::Sample4, false), (Msaa::Off, true), (Msaa::Sample4, true)] {
        game.entity(camera).insert(msaa);
        if is_hdr {
            game.entity(camera).insert(Hdr);
        }
        let picture = game.picture();
        assert_near(picture.at(-6, 0), [200, 100, 50]);
        assert_eq!([picture.at(6, 0), picture.at(-20, 0)], [GREEN, BLACK]);
    }
}

#[test]
fn a_soft_quad_fades_into_a_wall_and_a_lens_reads_the_scene() {
    let soft = drawing("quad { pos = vec3(-1, 0, 0), size = 1, color = '#ff0000', soft = 2 }");
    let swap = "texture(function(px) local c = px.scene.color(vec2(0, 0)) return vec3(c.z, c.z, c.x) end)";
    let lens = drawing(&format!("quad {{ pos = vec3(1, 0, 0), size = 1, texture = {swap} }}"));
    let mut game = Game::new(&[("soft", &soft), ("lens", &lens)]);
    let camera = game.camera();
    game.mesh(Rectangle::new(20.0, 20.0), unlit(Color::srgb(0.0, 0.0, 1.0)), Vec3::NEG_Z);
    game.spawn(MizzleEffect::new("soft"));
    game.spawn(MizzleEffect::new("lens"));
    for msaa in [Msaa::Off, Msaa::Sample4] {
        game.entity(camera).insert(msaa);
        let picture = game.picture();
        // Half of each, in linear light.
        assert_near(picture.at(-22, 0), [188, 0, 188]);
        assert_near(picture.at(22, 0), [255, 255, 0]);
    }
}

#[test]
fn what_glows_blooms() {
    let mut game =
        Game::new(&[("bright", &drawing("quad { pos = fx.origin, size = 1, color = '#ff0000', glow = 8 }"))]);
    let camera = game.camera();
    game.spawn(MizzleEffect::new("bright"));
    assert_eq!(game.picture().at(16, 0), BLACK);
    game.entity(camera).insert(Bloom::NATURAL);
    assert!(game.picture().at(16, 0)[0] > 40);
}

#[test]
fn glass_is_over_the_sky_and_under_a_spell() {
    let mut game = Game::new(&[("square", SQUARE)]);
    game.camera();
    game.spawn(MizzleWeather::new("clear"));
    game.spawn((MizzleEffect::new("square"), Transform::from_xyz(0.0, 1.0, 0.0)));
    let glass =
        StandardMaterial { alpha_mode: AlphaMode::Blend, fog_enabled: false, ..unlit(Color::srgb(0.0, 1.0, 0.0)) };
    game.mesh(Rectangle::new(4.0, 4.0), glass, Vec3::NEG_Z);
    let picture = game.picture();
    assert_near(picture.at(0, 22), RED);
    assert_near(picture.at(25, 22), GREEN);
    let [red, _, blue] = picture.at(70, 40);
    assert!(blue > 150 && blue > red, "the sky is not blue");
}

#[test]
fn a_solid_hides_the_glass_behind_it() {
    let call = drawing("mesh { model = BOX, pos = fx.origin, color = '#ff0000', lit = false }");
    let rock = format!("local BOX = require('lib/std/models').box()\n{call}");
    let mut game = Game::new(&[("rock", &rock)]);
    game.camera();
    game.spawn((MizzleEffect::new("rock"), Transform::from_xyz(0.0, -0.2, 0.0)));
    let glass = StandardMaterial { alpha_mode: AlphaMode::Blend, ..unlit(Color::srgb(0.0, 1.0, 0.0)) };
    game.mesh(Rectangle::new(4.0, 4.0), glass, 2.0 * Vec3::NEG_Z);
    let picture = game.picture();
    assert_eq!([picture.middle(), picture.at(25, 0)], [RED, GREEN]);
}

#[test]
fn each_camera_has_its_own_viewport_place_and_layers() {
    let mut game = Game::new(&[("square", SQUARE)]);
    let half = SIZE.with_x(SIZE.x / 2);
    let cameras = [0, 1].map(|side| {
        let viewport = Viewport { physical_position: UVec2::X * half * side, physical_size: half, ..default() };
        let (camera, clear_color) = (game.camera(), if side == 0 { default() } else { ClearColorConfig::None });
        game.entity(camera)
            .insert(Camera { order: side as isize, viewport: Some(viewport), clear_color, ..default() })
            .id()
    });
    game.edit::<Transform>(cameras[1]).translation.y = -1.0;
    game.entity(cameras[1]).insert(RenderLayers::from_layers(&[0, 3]));
    game.spawn(MizzleEffect::new("square"));
    let green = MizzleEffect::new("square").with_param("tint", "#00ff00");
    game.spawn((green, Transform::from_xyz(0.0, -1.5, 0.0), RenderLayers::layer(3)));
    let picture = game.picture();
    assert_eq!([picture.at(-40, 0), picture.at(-40, 22), picture.at(-40, -32)], [RED, BLACK, BLACK]);
    assert_eq!([picture.at(40, 22), picture.at(40, -11)], [RED, GREEN]);

    game.entity(cameras[1]).insert(MizzleIgnore);
    assert_eq!(game.picture().at(40, 22), BLACK);
}

#[test]
fn the_camera_of_an_interface_shows_no_effects() {
    let mut game = Game::new(&[("square", SQUARE)]);
    let (world, interface) = (game.camera(), game.camera_2d());
    game.edit::<Transform>(world).translation.x = 2.0;
    game.entity(interface).insert(Camera { order: 1, clear_color: ClearColorConfig::None, ..default() });
    game.spawn(MizzleEffect::new("square"));
    let picture = game.picture();
    assert_eq!([picture.at(-43, 0), picture.middle()], [RED, BLACK]);
}

#[test]
fn in_2d_an_effect_is_over_the_sprites_and_follows_the_cameras_pan_zoom_and_turn() {
    let mut game = Game::new(&[("square", SQUARE)]);
    let camera = game.camera_2d();
    game.spawn(Sprite::from_color(Color::srgb(0.0, 1.0, 0.0), Vec2::splat(1000.0)));
    game.spawn((MizzleEffect::new("square"), Transform::from_xyz(40.0, 20.0, 0.0)));
    let picture = game.picture();
    assert_eq!(
        [picture.at(40, 20), picture.at(27, 7), picture.at(20, 20), picture.at(40, 0)],
        [RED, RED, GREEN, GREEN]
    );

    let turned = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    *game.edit(camera) = Transform::from_xyz(0.0, 20.0, 0.0).with_rotation(turned).with_scale(Vec3::new(2.0, 2.0, 1.0));
    let picture = game.picture();
    assert_eq!(
        [picture.at(0, -20), picture.at(6, -26), picture.at(11, -20), picture.at(0, 20)],
        [RED, RED, GREEN, GREEN]
    );
}

#[test]
fn a_light_is_bevys_own_and_about_as_bright_as_mizzle_draws_it() {
    let lamp = drawing("light { pos = fx.origin, radius = 4, color = '#ffffff', strength = 2 }");
    let mut game = Game::new(&[("lamp", &lamp)]);
    game.insert_resource(GlobalAmbientLight::NONE);
    game.camera();
    let matt = StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() };
    game.mesh(Rectangle::new(20.0, 20.0), matt, 1.6 * Vec3::NEG_Z);
    let effect = game.spawn(MizzleEffect::new("lamp"));
    let found = Color::srgb_u8(game.picture().middle()[0], 0, 0).to_linear().red;
    let wanted = 2.0 * (1.0f32 - 0.16).powi(2) / (2.0 + 32.0 * 0.16);
    assert!((0.7..1.3).contains(&(found / wanted)), "{found} against {wanted}");
    assert_eq!(game.all::<PointLight>().len(), 1);

    game.entity(effect).despawn();
    assert_eq!(game.picture().middle(), BLACK);
    assert!(game.all::<PointLight>().is_empty());
}

#[test]
fn every_bundled_effect_draws_with_no_fault() {
    let mut game = Game::new(&[]);
    let camera = game.camera();
    game.entity(camera).insert((Hdr, Transform::from_xyz(0.0, 1.7, 8.0)));
    game.mesh(Plane3d::new(Vec3::Y, Vec2::splat(50.0)), Color::WHITE, Vec3::ZERO);
    let names: Vec<String> = game.mizzle().effects().map(String::from).collect();
    assert!(names.len() > 20);
    for name in names {
        let effect = game.spawn(MizzleEffect { target: Some(Vec3::X.into()), ..MizzleEffect::new(name) });
        game.run(4);
        game.entity(effect).despawn();
    }
    assert_eq!(game.mizzle().shaders_pending(), 0);
    assert_eq!(game.should_exit(), None);
}
