//! A game with no window, which is stepped by hand. An error in the log that a test does not take fails it.

use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};

use bevy::app::{PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::audio::AudioPlugin;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::{Level, LogPlugin, tracing_subscriber};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::settings::WgpuSettings;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_mizzle::prelude::*;
use tempfile::TempDir;

pub const SIZE: UVec2 = UVec2::new(160, 90);
pub const STEP: Duration = Duration::from_millis(50);
pub const BLACK: [u8; 3] = [0; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];

/// A square of one metre at its origin.
pub const SQUARE: &str = r##"
local square = effect { params = { tint = "#ff0000" } }
square:emitter("one", { burst = 1, life = math.huge }, function(_, fx)
  quad { pos = fx.origin, size = 1, color = fx.params.tint }
end)
return square
"##;

static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct LogWriter;

impl std::io::Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        LOG.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    pub assets: TempDir,
    target: Handle<Image>,
    /// The log is the whole process's, so one game runs at a time.
    _turn: MutexGuard<'static, ()>,
}

impl Game {
    /// It draws, with pipelined rendering.
    pub fn new(scripts: &[(&str, &str)]) -> Game {
        Game::with(scripts, true, |_| ())
    }

    /// It has no renderer, as on a server.
    pub fn blind(scripts: &[(&str, &str)]) -> Game {
        Game::with(scripts, false, |_| ())
    }

    pub fn with(scripts: &[(&str, &str)], draws: bool, change: impl FnOnce(&mut Game)) -> Game {
        static TURN: Mutex<()> = Mutex::new(());
        static LOGGING: Once = Once::new();
        let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        LOGGING.call_once(|| {
            tracing_subscriber::fmt().with_ansi(false).with_max_level(Level::WARN).with_writer(|| LogWriter).init()
        });
        LOG.lock().unwrap().clear();

        let mut game = Game { app: App::new(), assets: TempDir::new().unwrap(), target: default(), _turn: turn };
        scripts.iter().for_each(|(name, text)| game.save(name, text));
        let backends = WgpuSettings::default().backends.filter(|_| draws);
        let force_fallback_adapter = std::env::var_os("MIZZLE_REAL_GPU").is_none();
        let render_creation = WgpuSettings { backends, force_fallback_adapter, ..default() }.into();
        let plugins = DefaultPlugins
            .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(AssetPlugin { file_path: game.assets.path().to_str().unwrap().into(), ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<AudioPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>();
        game.add_plugins((plugins, MizzlePlugin))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        // Bevy complains as it starts if it has no renderer.
        game.take_log();
        change(&mut game);
        while game.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        game.finish();
        game.cleanup();
        game.target =
            game.world_mut().add_asset(Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None));
        game
    }

    pub fn save(&self, name: &str, text: &str) {
        let file = self.assets.path().join(format!("mizzle/effects/{name}.lua"));
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn all<C: Component + Clone>(&mut self) -> Vec<C> {
        self.world_mut().query::<&C>().iter(self.world()).cloned().collect()
    }

    /// It is 5 m from the origin, looks at it, and leaves colours as they are.
    pub fn camera(&mut self) -> Entity {
        let target = RenderTarget::from(self.target.clone());
        self.spawn((
            Camera3d::default(),
            target,
            Tonemapping::None,
            DebandDither::Disabled,
            Transform::from_xyz(0.0, 0.0, 5.0),
        ))
    }

    pub fn camera_2d(&mut self) -> Entity {
        let target = RenderTarget::from(self.target.clone());
        self.spawn((Camera2d, target))
    }

    pub fn mesh(&mut self, mesh: impl Into<Mesh>, material: impl Into<StandardMaterial>, at: Vec3) -> Entity {
        let mesh = Mesh3d(self.world_mut().add_asset(mesh));
        let material = MeshMaterial3d::<StandardMaterial>(self.world_mut().add_asset(material));
        self.spawn((mesh, material, Transform::from_translation(at)))
    }

    pub fn mizzle(&mut self) -> Mut<'_, Mizzle> {
        self.world_mut().resource_mut()
    }

    pub fn instances(&mut self, effect: &str) -> usize {
        self.mizzle().stats().filter(|own| own.effect == effect).map(|own| own.instances).sum()
    }

    pub fn signal(&mut self, name: &str) -> f64 {
        self.mizzle().signal(name)
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.update());
    }

    pub fn run_until(&mut self, mut is_done: impl FnMut(&mut Game) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened. The log has: {}", self.take_log());
            self.update();
        }
    }

    pub fn take_messages<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    pub fn take_log(&self) -> String {
        String::from_utf8(std::mem::take(&mut LOG.lock().unwrap())).unwrap()
    }

    pub fn picture(&mut self) -> Picture {
        self.run(4);
        let taken = Arc::new(Mutex::new(None));
        let (screenshot, slot) = (Screenshot::image(self.target.clone()), taken.clone());
        self.world_mut()
            .spawn(screenshot)
            .observe(move |shot: On<ScreenshotCaptured>| *slot.lock().unwrap() = Some(shot.image.clone()));
        self.run_until(|_| taken.lock().unwrap().is_some());
        Picture(taken.lock().unwrap().take().unwrap())
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let log = self.take_log();
        let is_fault = |line: &str| line.contains("ERROR") || line.contains("WARN mizzle");
        if std::thread::panicking() {
            eprintln!("{log}");
        } else {
            assert!(!log.lines().any(is_fault), "{log}");
        }
    }
}

pub struct Picture(pub Image);

impl Picture {
    /// Counted in pixels from the middle, with y up.
    pub fn at(&self, x: i32, y: i32) -> [u8; 3] {
        let place = (SIZE / 2).as_ivec2() + IVec2::new(x, -y);
        self.0.get_color_at(place.x as u32, place.y as u32).unwrap().to_srgba().to_u8_array_no_alpha()
    }

    pub fn middle(&self) -> [u8; 3] {
        self.at(0, 0)
    }
}

pub fn unlit(color: Color) -> StandardMaterial {
    StandardMaterial { unlit: true, ..color.into() }
}
