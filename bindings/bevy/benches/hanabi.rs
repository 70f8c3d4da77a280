//! Prints the processor time of a frame with mizzle and with bevy_hanabi, less that of an empty frame.
//!
//! Both run on wgpu's `noop` back end, which draws nothing. The siege and its camera are those of `benches/host.c`.

use std::sync::Arc;
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::audio::AudioPlugin;
use bevy::camera::RenderTarget;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_hanabi::prelude::*;
use bevy_mizzle::prelude::*;
use cpu_time::ProcessTime;

const ROUNDS: usize = 40;
const WARM_UP: usize = 240;
const FRAMES_A_ROUND: usize = 15;
const SPELLS_A_FRAME: usize = 5;
const SPELLS_AT_ONCE: usize = 600;
/// The particles of each emitter of `heal` and of `missile`, about 90 to a spell.
const EMITTERS: [&[u32]; 2] = [&[1, 14, 6, 60], &[20, 25, 25, 18, 1, 8, 1, 20]];
const SPARKS: u32 = 1_000_000;

/// It sets a scene up.
type Scene = fn(&mut App);

fn main() -> Result {
    let scenes: [Scene; 5] = [|_| (), mizzle_siege, hanabi_siege, mizzle_sparks, hanabi_sparks];
    let mut games = scenes.into_iter().map(start).collect::<Result<Vec<_>>>()?;
    let mut times = scenes.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (game, times) in games.iter_mut().zip(&mut times) {
            times.extend((0..FRAMES_A_ROUND).map(|_| time_frame(game)));
        }
    }
    let has_problems = |game: &App| game.world().get_resource::<Mizzle>().is_some_and(|own| own.problems().count() > 0);
    if games.iter().any(|game| game.should_exit().is_some() || has_problems(game)) {
        return Err("a scene failed".into());
    }

    let [empty, rest @ ..] = times.map(median);
    println!("An empty frame takes {empty:.0} µs, which is left out of the rest.");
    println!("| Scene | mizzle, µs | bevy_hanabi, µs |\n|---|--:|--:|");
    for (name, pair) in ["The siege", "A million sparks"].into_iter().zip(rest.chunks(2)) {
        let (own, other) = (pair[0] - empty, pair[1] - empty);
        println!("| {name} | {own:.0} | {other:.0} ({:.1}× as much) |", other / own);
    }
    Ok(())
}

/// In microseconds, over all threads.
fn time_frame(game: &mut App) -> f64 {
    let start = ProcessTime::now();
    game.update();
    start.elapsed().as_secs_f64() * 1e6
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn idle_device() -> Result<RenderCreation> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&default()))?;
    let (device, queue) = block_on(adapter.request_device(&default()))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}

/// A game that is in full swing.
fn start(scene: Scene) -> Result<App> {
    let plugins = DefaultPlugins
        .set(RenderPlugin { render_creation: idle_device()?, synchronous_pipeline_compilation: true, ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(AssetPlugin { file_path: "../..".into(), watch_for_changes_override: Some(false), ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<AudioPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    scene(&mut app);
    app.finish();
    app.cleanup();
    // Handing systems between threads costs more than a small scene does, and varies more.
    for sub_app in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in sub_app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    let image = Image::new_target_texture(1280, 720, wgpu::TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(app.world_mut().add_asset(image));
    let lens = Projection::from(PerspectiveProjection { fov: 55f32.to_radians(), ..default() });
    app.world_mut().spawn((Camera3d::default(), target, lens, Transform::from_xyz(0.0, 1.7, 8.0)));

    (0..WARM_UP).for_each(|_| app.update());
    Ok(app)
}

fn place_of(spell: usize) -> Vec3 {
    Vec3::new((spell * 37 % 200) as f32 / 10.0 - 13.0, 0.0, -8.0 - (spell * 53 % 300) as f32 / 10.0)
}

fn mizzle_siege(app: &mut App) {
    app.add_plugins(MizzlePlugin).add_systems(Update, |mut commands: Commands, mut cast: Local<usize>| {
        for spell in *cast..*cast + SPELLS_A_FRAME {
            let (name, origin) = (["heal", "missile"][spell % 2], place_of(spell));
            commands.spawn((MizzleEffect::cast(name, origin + 6.0 * Vec3::X), Transform::from_translation(origin)));
        }
        *cast += SPELLS_A_FRAME;
    });
}

fn mizzle_sparks(app: &mut App) {
    app.add_plugins(MizzlePlugin).insert_resource(MizzleSettings { packs: vec!["benches".into()], ..default() });
    app.add_systems(Startup, |mut commands: Commands| {
        commands.spawn(MizzleEffect { intensity: SPARKS as f32 / 10_000.0, ..MizzleEffect::new("sparks") });
    });
}

/// Textured quads that drift and fade.
fn hanabi_effect(capacity: u32, spawner: SpawnerSettings, life: f32) -> EffectAsset {
    let writer = ExprWriter::new();
    let random = || (writer.rand(VectorType::VEC3F) - writer.lit(0.5)).expr();
    let starts = [
        (Attribute::POSITION, random()),
        (Attribute::VELOCITY, random()),
        (Attribute::AGE, writer.lit(0.0).expr()),
        (Attribute::LIFETIME, writer.lit(life).expr()),
    ];
    let fading = ColorOverLifetimeModifier::new(bevy_hanabi::Gradient::linear(Vec4::ONE, Vec4::ZERO));
    let texture = ParticleTextureModifier::new(writer.lit(0u32).expr());
    let mut module = writer.finish();
    module.add_texture_slot("color");
    let effect = EffectAsset::new(capacity, spawner, module).render(texture).render(fading);
    starts.into_iter().fold(effect, |effect, (name, value)| effect.init(SetAttributeModifier::new(name, value)))
}

fn emitter(effect: Handle<EffectAsset>) -> (ParticleEffect, EffectMaterial) {
    (ParticleEffect::new(effect), EffectMaterial { images: vec![Handle::default()] })
}

#[derive(Resource)]
struct Pool(Vec<Entity>);

/// The spells are made once, share their assets and are restarted, which is their cheapest use.
fn hanabi_siege(app: &mut App) {
    let fill_pool = |mut commands: Commands, mut assets: ResMut<Assets<EffectAsset>>| {
        let mut burst =
            |&count: &u32| assets.add(hanabi_effect(count, SpawnerSettings::once((count as f32).into()), 2.0));
        let kinds = EMITTERS.map(|counts| counts.iter().map(&mut burst).collect::<Vec<_>>());
        let spell = |number: usize| {
            let emitters: Vec<_> = kinds[number % 2].iter().cloned().map(emitter).collect();
            let place = Transform::from_translation(place_of(number));
            commands.spawn((place, Visibility::default(), Children::spawn(emitters))).id()
        };
        let pool = (0..SPELLS_AT_ONCE).map(spell).collect();
        commands.insert_resource(Pool(pool));
    };
    app.add_plugins(HanabiPlugin).add_systems(Startup, fill_pool).add_systems(Update, restart_spells);
}

fn restart_spells(
    pool: Res<Pool>,
    mut spells: Query<(&mut Transform, &Children)>,
    mut spawners: Query<&mut EffectSpawner>,
    mut cast: Local<usize>,
) -> Result {
    for spell in *cast..*cast + SPELLS_A_FRAME {
        let (mut transform, emitters) = spells.get_mut(pool.0[spell % SPELLS_AT_ONCE])?;
        transform.translation = place_of(spell);
        for &emitter in emitters {
            spawners.get_mut(emitter).into_iter().for_each(|mut spawner| spawner.reset());
        }
    }
    *cast += SPELLS_A_FRAME;
    Ok(())
}

fn hanabi_sparks(app: &mut App) {
    app.add_plugins(HanabiPlugin).add_systems(
        Startup,
        |mut commands: Commands, mut assets: ResMut<Assets<EffectAsset>>| {
            let effect = hanabi_effect(SPARKS, SpawnerSettings::rate((SPARKS as f32 / 2.0).into()), 2.0);
            commands.spawn(emitter(assets.add(effect)));
        },
    );
}
