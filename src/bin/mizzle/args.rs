//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};
use glam::Vec3;

/// Of an image, in pixels.
pub const LARGEST_SIDE: u32 = 16_384;
pub const LEAST_FPS: f64 = 0.01;

/// Weather and particle effects, scripted in Lua.
///
/// WHAT is an effect's name, a weather's or a climate's name, an id or the path of a .lua or .zip file.
#[derive(Parser)]
#[command(version, override_usage = "mizzle [WHAT] [OPTIONS]\n       mizzle <COMMAND> [OPTIONS]")]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: ViewArgs,
    /// A folder or zip with effects/ and assets/ to lay over the bundled pack; may be repeated
    /// [default: the current folder, if it has effects/]
    #[arg(long = "pack", value_name = "DIR", global = true)]
    pub packs: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the window, and reload on every save (the default)
    View(ViewArgs),
    /// Save a PNG, a GIF or a folder of numbered PNGs
    Render(RenderArgs),
    /// Print what would be drawn, as JSON Lines
    Dump(DumpArgs),
    /// Load and run scripts and pack.toml, and report what is wrong
    Check {
        /// Scripts, pack.toml files or packs [default: the packs in use]
        paths: Vec<PathBuf>,
    },
    /// List the effects, weathers, climates, ids and params
    List {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Start an effect, and the pack around it if there is none
    New {
        /// The new effect's name
        name: String,
        /// Start from a copy of this effect
        #[arg(long, value_name = "EFFECT")]
        from: Option<String>,
    },
    /// Check a pack, and write it as one zip file
    Pack {
        /// The pack's folder [default: the pack in use]
        folder: Option<PathBuf>,
        /// The file to write [default: the folder's name and .zip]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// Print the weather that a climate will have
    Forecast(ForecastArgs),
    /// Measure what an effect or a weather costs
    Bench(BenchArgs),
}

#[derive(clap::Args)]
pub struct ViewArgs {
    /// What to open on
    pub what: Option<String>,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(clap::Args)]
pub struct RenderArgs {
    /// An effect, a weather, an id or a .lua file
    pub what: String,
    /// A .png, a .gif, or a folder for numbered PNGs
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Spread the frames over one sprite sheet; --size is a cell's
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = pair("columns and rows", "8x4"))]
    pub sheet: Option<[u32; 2]>,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(clap::Args)]
pub struct DumpArgs {
    /// An effect, a weather, an id or a .lua file
    pub what: String,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(clap::Args)]
pub struct ForecastArgs {
    /// A climate
    pub name: String,
    /// The world's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// How many days to print, from the first midnight
    #[arg(long, value_name = "D", default_value_t = 7.0, value_parser = within(0.0..=1e6), allow_hyphen_values = true)]
    pub days: f64,
    /// The seconds that a day takes [default: 1440]
    #[arg(long, value_name = "SECONDS", value_parser = within(1.0..=1e9), allow_hyphen_values = true)]
    pub day_length: Option<f64>,
    /// Print one JSON list
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct BenchArgs {
    /// An effect, a weather, an id or a .lua file
    pub what: String,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// How many copies to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub instances: u32,
    /// How many frames to measure
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Scene")]
pub struct SceneArgs {
    /// Seconds since the effect started [default: in full swing, or 0 with --until]
    #[arg(long, value_name = "T", value_parser = within(0.0..=1e9), allow_hyphen_values = true)]
    pub time: Option<f64>,
    /// Make frames up to, not including, this time [default: one frame]
    #[arg(long, value_name = "T", value_parser = within(0.0..=1e9), allow_hyphen_values = true)]
    pub until: Option<f64>,
    /// Frames a second, and the step used to reach --time [default: 60, or 25 for a GIF]
    #[arg(long, value_name = "N", value_parser = within(LEAST_FPS..=10_000.0), allow_hyphen_values = true)]
    pub fps: Option<f64>,
    /// The seed of everything random
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Set a param to a number, x,y,z, #rrggbb, true, false or a choice; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Multiply the rates
    #[arg(long, value_name = "X", value_parser = within(0.0..=1e6), allow_hyphen_values = true)]
    pub intensity: Option<f64>,
    /// Seconds until the effect ends [default: its own]
    #[arg(long, value_name = "T", value_parser = within(0.0..=f64::INFINITY), allow_hyphen_values = true)]
    pub duration: Option<f64>,
    /// Where the effect is, and the figure stands [default: 0,0,0, or on a backdrop's ground]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    pub origin: Option<Vec3>,
    /// What the effect aims at [default: 6 m along X from the origin; in the viewer, a spot in sight]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    pub target: Option<Vec3>,
    /// How the effect moves about the origin
    #[arg(long, value_enum, default_value_t)]
    pub motion: Motion,
    /// Metres a second [default: the weather's]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    pub wind: Option<Vec3>,
    /// A ready-made camera
    #[arg(long, value_enum, default_value_t)]
    pub view: Viewpoint,
    /// Where the camera is [default: a good view of the origin]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    pub camera: Option<Vec3>,
    /// What the camera looks at, which is also its focus
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    pub look_at: Option<Vec3>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", value_parser = within(0.1..=179.0), allow_hyphen_values = true)]
    pub fov: Option<f64>,
    /// Pixels [default: 1280x720, or 256x256 for a sheet's cell]
    #[arg(long, value_name = "WxH", value_parser = pair("a width and a height", "1280x720"))]
    pub size: Option<[u32; 2]>,
    /// The scenery; none has white light and no fog [default: meadow, or none for dump and over a transparent background]
    #[arg(long, value_enum)]
    pub stage: Option<StageChoice>,
    /// A .gltf or .glb scene, or an image, in place of the meadow
    #[arg(long, value_name = "FILE")]
    pub backdrop: Option<PathBuf>,
    /// Play the `atmosphere` effect as well [default: on with the meadow or a glTF scene, except for dump]
    #[arg(long, value_enum)]
    pub atmosphere: Option<Switch>,
    /// The hour, from 0 to 24, or day, dusk or night [default: day, or 0 with --day-length]
    #[arg(long, value_name = "HOUR", value_parser = hour, allow_hyphen_values = true)]
    pub hour: Option<Hour>,
    /// Set the clock running, with a day of so many seconds [default: the hour is held]
    #[arg(long, value_name = "SECONDS", value_parser = within(1.0..=1e9), allow_hyphen_values = true)]
    pub day_length: Option<f64>,
    /// The effect that draws the sky and lights the stage, or off
    #[arg(long, value_name = "EFFECT|off", default_value = "sky")]
    pub sky: String,
    /// Give a circle of the ground a weather or a climate of its own; may be repeated
    #[arg(long = "zone", value_name = "NAME@X,Z,RADIUS", value_parser = zone)]
    pub zones: Vec<mizzle::Zone>,
    /// The player's setting, from 0 to 1, which thins the particles and simplifies the sky
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = within(0.0..=1.0), allow_hyphen_values = true)]
    pub quality: f64,
    /// What is behind everything [default: the stage's sky, or black]
    #[arg(long, value_name = "#RRGGBB|transparent", value_parser = background)]
    pub background: Option<Background>,
    /// A flat height, or a .gat file or greyscale image [default: the stage's]
    #[arg(long, value_name = "H|FILE", allow_hyphen_values = true)]
    pub ground: Option<String>,
    /// Flood the stage to this height
    #[arg(long, value_name = "H", allow_hyphen_values = true, value_parser = water_height)]
    pub water: Option<f32>,
    /// Where particle functions run
    #[arg(long, value_enum, default_value_t)]
    pub evaluator: EvaluatorChoice,
    /// How colours mix
    #[arg(long, value_enum, default_value_t)]
    pub blending: Blending,
    /// Let what `glow` takes past white bleed into its surroundings [default: on in the viewer, and otherwise off]
    #[arg(long, value_enum)]
    pub bloom: Option<Switch>,
    /// Hold what is large to three flashes a second
    #[arg(long, value_enum, default_value_t)]
    pub flash_limit: Switch,
}

impl SceneArgs {
    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or([1280, 720])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Background {
    Color(Vec3),
    Transparent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Viewpoint {
    /// At eye level
    #[default]
    Eye,
    /// High, far and narrow, like Ragnarok Online's
    Ro,
    /// A flat 2D map that scrolls
    Tiles,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Motion {
    #[default]
    Still,
    /// As a runner goes round it
    Circle,
    /// As a sword, whose hilt is `fx.origin` and whose point is `fx.target`
    Swing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hour {
    Named(NamedHour),
    Number(f64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum NamedHour {
    #[default]
    Day,
    Dusk,
    Night,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum StageChoice {
    Meadow,
    None,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum EvaluatorChoice {
    #[default]
    Gpu,
    Cpu,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Blending {
    /// In light, as on an sRGB or float target
    #[default]
    Linear,
    /// In stored values, as on a plain 8-bit target
    Gamma,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Switch {
    #[default]
    On,
    Off,
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

pub fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f64| (*number as f32).is_finite())).collect()
}

fn vector(text: &str) -> Result<Vec3, String> {
    match numbers(text).as_deref() {
        Some(&[x, y, z]) => Ok(Vec3::new(x as f32, y as f32, z as f32)),
        _ => Err("expected three numbers, such as 6,0,-2".into()),
    }
}

fn pair(what: &'static str, example: &'static str) -> impl Fn(&str) -> Result<[u32; 2], String> + Clone {
    move |text| {
        let side = |text: &str| text.trim().parse().ok().filter(|count| (1..=LARGEST_SIDE).contains(count));
        let sides = text.split_once(['x', 'X', '×']).and_then(|(across, down)| Some([side(across)?, side(down)?]));
        sides.ok_or_else(|| format!("expected {what} from 1 to {LARGEST_SIDE}, such as {example}"))
    }
}

fn background(text: &str) -> Result<Background, String> {
    if text.eq_ignore_ascii_case("transparent") {
        return Ok(Background::Transparent);
    }
    let digits = text.strip_prefix('#').unwrap_or(text);
    let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6 && !digits.starts_with('+'));
    let color = rgb.map(crate::color::hex).map(Background::Color);
    color.ok_or_else(|| "expected a colour such as '#20304a', in quotes, or `transparent`".into())
}

fn hour(text: &str) -> Result<Hour, String> {
    let hour = NamedHour::from_str(text, true).map(Hour::Named).or_else(|_| within(0.0..=24.0)(text).map(Hour::Number));
    hour.map_err(|_| "expected a number from 0 to 24, or day, dusk or night".into())
}

fn zone(text: &str) -> Result<mizzle::Zone, String> {
    let (name, place) = text.rsplit_once('@').unwrap_or_default();
    match numbers(place).as_deref() {
        Some(&[x, z, radius]) => Ok(mizzle::Zone::circle(name.trim(), [x as f32, 0.0, z as f32], radius as f32)),
        _ => Err("expected a weather, where it is and its radius, such as rain@40,-20,30".into()),
    }
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, such as size=0.2")?;
    Ok((name.trim().into(), value.trim().into()))
}

fn water_height(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|height: &f32| height.abs() <= 1e5).ok_or_else(|| "it takes a height in metres".into())
}
