//! A house, a pond and some trees, in any weather.
//!
//! W, A, S and D walk, the arrows turn, Space casts a fireball, and N changes the weather.

use std::path::PathBuf;
use std::time::Duration;

use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_mizzle::prelude::*;
use clap::Parser;

/// Metres a second, and radians a second.
const WALK: f32 = 4.0;
const TURN: f32 = 1.6;
/// A screenshot is taken in this frame, when the fireball is on its way.
const SCREENSHOT_FRAME: u32 = 17;
const SCREENSHOT_STEP: Duration = Duration::from_millis(50);

#[derive(Parser, Resource)]
struct Options {
    /// A weather or a climate.
    #[arg(long, default_value = "storm")]
    weather: String,
    /// The time of day, from 0 to 24.
    #[arg(long, default_value_t = 17.6)]
    hour: f64,
    /// Casts a fireball, saves a picture as a PNG, and quits.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

fn main() -> AppExit {
    let (mut app, options) = (App::new(), Options::parse());
    let is_still = options.screenshot.is_some();
    let render = RenderPlugin { synchronous_pipeline_compilation: is_still, ..default() };
    app.add_plugins((DefaultPlugins.set(render), MizzlePlugin))
        .insert_resource(options)
        .add_systems(Startup, (build_village, start))
        .add_systems(Update, (walk, use_keys));
    if is_still {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(SCREENSHOT_STEP)).add_systems(Update, take_screenshot);
    }
    app.run()
}

fn start(mut commands: Commands, options: Res<Options>) {
    commands.spawn(MizzleWeather::new(&options.weather).at_hour(options.hour));
    commands.spawn((MizzleEffect::new("campfire"), Transform::from_xyz(-3.2, 0.1, -4.4)));
    commands.spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov: 55f32.to_radians(), ..default() }),
        Transform::from_xyz(3.0, 1.7, 9.0).looking_at(Vec3::new(-1.0, 2.3, -2.0), Vec3::Y),
        Bloom::NATURAL,
    ));
}

fn build_village(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) {
    let mut thing = |mesh: Mesh, [r, g, b]: [f32; 3], transform: Transform| {
        let paint = StandardMaterial { base_color: Color::srgb(r, g, b), perceptual_roughness: 0.9, ..default() };
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(paints.add(paint)), transform)
    };
    let at = Transform::from_xyz;
    let (plaster, boards) = ([0.82, 0.76, 0.64], [0.36, 0.25, 0.17]);
    commands.spawn(thing(Plane3d::new(Vec3::Y, Vec2::splat(300.0)).into(), [0.3, 0.43, 0.22], at(0.0, 0.0, 0.0)));
    commands.spawn(thing(Cuboid::new(1.6, 0.06, 9.0).into(), [0.46, 0.44, 0.41], at(-2.0, 0.0, 3.0)));
    commands.spawn((thing(Cylinder::new(2.6, 0.02).into(), [0.1, 0.2, 0.26], at(4.5, 0.0, 0.0)), MizzleWater));

    // The house, as boxes from corner to corner. Its front has a window and a door.
    for (low, high, color) in [
        ([-5.8, 0.0, -6.3], [-0.2, 0.1, -1.5], boards),
        ([-5.8, 0.1, -6.3], [-0.2, 3.0, -6.25], boards),
        ([-5.8, 0.1, -6.25], [-5.75, 3.0, -1.7], boards),
        ([-0.25, 0.1, -6.25], [-0.2, 3.0, -1.7], boards),
        ([-6.0, 0.0, -6.5], [0.0, 3.0, -6.3], plaster),
        ([-6.0, 0.0, -6.3], [-5.8, 3.0, -1.7], plaster),
        ([-0.2, 0.0, -6.3], [0.0, 3.0, -1.7], plaster),
        ([-6.0, 2.2, -1.7], [0.0, 3.0, -1.5], plaster),
        ([-6.0, 0.0, -1.7], [-5.0, 2.2, -1.5], plaster),
        ([-5.0, 0.0, -1.7], [-3.8, 1.2, -1.5], plaster),
        ([-3.8, 0.0, -1.7], [-2.65, 2.2, -1.5], plaster),
        ([-1.35, 0.0, -1.7], [0.0, 2.2, -1.5], plaster),
    ] {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        commands.spawn(thing(
            Cuboid::from_corners(low, high).into(),
            color,
            Transform::from_translation(low.midpoint(high)),
        ));
    }
    let gable = Triangle2d::new(Vec2::new(-3.6, 0.0), Vec2::new(3.6, 0.0), Vec2::new(0.0, 2.2));
    commands.spawn(thing(Extrusion::new(gable, 6.2).into(), [0.5, 0.22, 0.16], at(-3.0, 3.0, -4.0)));

    for [x, z, size] in [[4.0, -8.0, 1.2], [7.5, -6.0, 0.9], [-10.0, -3.0, 1.1], [-9.0, -12.0, 1.4], [3.0, -17.0, 1.3]]
    {
        let trunk = thing(Cylinder::new(0.2, 2.0).into(), boards, at(x, size, z).with_scale(Vec3::splat(size)));
        commands.spawn(trunk).with_child(thing(Cone::new(1.5, 4.5).into(), [0.13, 0.3, 0.18], at(0.0, 2.6, 0.0)));
    }
}

fn walk(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut camera: Single<&mut Transform, With<Camera>>) {
    let axis = |less, more| (f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))) * time.delta_secs();
    camera.rotate_y(TURN * axis(KeyCode::ArrowRight, KeyCode::ArrowLeft));
    let step =
        camera.forward() * axis(KeyCode::KeyS, KeyCode::KeyW) + camera.right() * axis(KeyCode::KeyA, KeyCode::KeyD);
    camera.translation += WALK * step.with_y(0.0);
}

fn use_keys(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    mizzle: Res<Mizzle>,
    camera: Single<&Transform, With<Camera>>,
    mut weather: Single<&mut MizzleWeather>,
) {
    if keys.just_pressed(KeyCode::Space) {
        let ahead = |metres: f32| (camera.translation + camera.forward() * metres).with_y(0.0);
        commands.spawn((MizzleEffect::cast("fireball", ahead(10.0)), Transform::from_translation(ahead(2.0))));
    }
    if keys.just_pressed(KeyCode::KeyN) {
        let next = mizzle.weathers().skip_while(|name| *name != weather.name).nth(1).or(mizzle.weathers().next());
        weather.name = next.unwrap_or_default().to_owned();
        info!("the weather is now {}", weather.name);
    }
}

fn take_screenshot(mut commands: Commands, options: Res<Options>, mut frame: Local<u32>) {
    *frame += 1;
    if *frame == 1 {
        commands.spawn((MizzleEffect::cast("fireball", Vec3::new(5.0, 0.0, 2.5)), Transform::from_xyz(-4.0, 0.0, 3.5)));
    }
    if let Some(file) = options.screenshot.clone().filter(|_| *frame == SCREENSHOT_FRAME) {
        let quit = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(file)).observe(quit);
    }
}
