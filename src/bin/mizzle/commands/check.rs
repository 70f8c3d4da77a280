mod radius;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use glam::{Vec2, Vec3};
use mizzle::{
    Diagnostic, EffectInfo, Engine, Handle, Limits, Pack, Param, ParamKind, Primitives, Severity, Value, View,
};

use crate::args::Viewpoint;
use crate::camera::Camera;
use crate::messages::say;
use crate::packs::{Folder, Folders, is_pack, script_name, whole_path};
use crate::wrong_call;

/// Seconds for which an effect is played, and then for which it is watched after being stopped.
const PLAYED: f64 = 12.0;
const STOPPED: f64 = 2.0;
const FPS: f64 = 20.0;
const TARGET: Vec3 = Vec3::new(6.0, 0.0, 0.0);
/// With more combinations of boolean and choice params, each value is tried on its own.
const MAX_COMBINATIONS: usize = 32;

#[derive(Default)]
struct Findings {
    told: Vec<Diagnostic>,
    effects: usize,
    has_manifest: bool,
}

pub fn run(packs: &[PathBuf], paths: &[PathBuf]) -> Result<ExitCode> {
    let (base, mut findings) = (Folders::new(packs)?, Findings::default());
    for path in paths {
        let (folder, within) = locate(path)?;
        let mut folders = base.clone();
        folders.add(folder.clone());
        findings.check(&folders, &[folder], &within)?;
    }
    if paths.is_empty() {
        findings.check(&base, &base.layers, "")?;
    }
    if findings.effects == 0 && !findings.has_manifest {
        say("mizzle: there is nothing to check: a pack has its .lua files in effects/");
        return Ok(ExitCode::FAILURE);
    }
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (errors, warnings) = (findings.count(Severity::Error), findings.count(Severity::Warning));
    let verdict = if errors + warnings == 0 {
        "all is well".into()
    } else {
        format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"))
    };
    say(format_args!("checked {}: {verdict}", counted(findings.effects, "effect")));
    Ok(if errors > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Checks `own`, which is one of `folders`, and tells what is wrong with it.
pub fn has_errors(folders: &Folders, own: &Folder) -> Result<bool> {
    let mut findings = Findings::default();
    findings.check(folders, std::slice::from_ref(own), "")?;
    Ok(findings.count(Severity::Error) > 0)
}

/// The pack that `path` is in, and its place below `effects/`.
fn locate(path: &Path) -> Result<(Folder, String)> {
    if is_pack(path) {
        let folder = Folder::around(path)?;
        let within = folder.path_within(&whole_path(path)?);
        return Ok((folder, if within.is_empty() { within } else { within + "/" }));
    }
    let (folder, within) = Folder::of_file(path)?;
    if script_name(&within).is_none() && !within.eq_ignore_ascii_case("pack.toml") {
        return Err(wrong_call(format!(
            "{} is not a .lua file, an effects/pack.toml or a folder or zip",
            path.display()
        )));
    }
    Ok((folder, within))
}

impl Findings {
    /// Checks what `own` has at `within`: a script, `pack.toml`, or everything in a folder. With no
    /// folders of its own, it checks the bundled pack.
    fn check(&mut self, folders: &Folders, own: &[Folder], within: &str) -> Result<()> {
        let own_pack = if own.is_empty() {
            Pack::builtin()
        } else {
            own.iter().try_fold(Pack::empty(), |pack, folder| folder.lay_over(pack))?
        };
        self.has_manifest |= own_pack.read("effects/pack.toml", Limits::default().source_bytes).is_ok();
        let own_names = Engine::new(own_pack, Limits::default());
        let wanted = |name: &&str| script_name(within).map_or(name.starts_with(within), |script| script == *name);
        let mut effects: Vec<String> = own_names.effects().filter(wanted).map(Into::into).collect();

        let mut pack = folders.pack()?;
        if let Some(module) = script_name(within).filter(|_| effects.is_empty()) {
            // A module cannot be played, but an effect can require it.
            let user = format!(
                "require [==[{module}]==] local user = effect {{}} function user.init(fx) fx:event('used') end return user"
            );
            pack = pack.overlay_memory([("effects/module check.lua", user)]);
            effects.push("module check".into());
        }
        let mut engine = Engine::new(pack, Limits::default());
        if within.is_empty() || within.eq_ignore_ascii_case("pack.toml") {
            for weather in engine.weathers().map(String::from).collect::<Vec<_>>() {
                engine.set_weather(&weather, 0)?;
            }
            engine.clear_weather(0);
        }
        for effect in &effects {
            self.effects += 1;
            let silent = is_silent(&mut engine, effect)?;
            self.tell(folders, &mut engine);
            let file = format!("effects/{effect}.lua");
            if silent && engine.problems().all(|problem| problem.file != file) {
                self.add(folders, draws_nothing(&engine, &file));
            }
            if let Some(warning) = broken_promise(&mut engine, effect, &file)? {
                self.add(folders, warning);
            }
        }
        self.tell(folders, &mut engine);
        Ok(())
    }

    fn count(&self, severity: Severity) -> usize {
        self.told.iter().filter(|found| found.severity == severity).count()
    }

    fn tell(&mut self, folders: &Folders, engine: &mut Engine) {
        let problems = engine.take_diagnostics().into_iter().filter(|found| found.severity != Severity::Print);
        problems.for_each(|problem| self.add(folders, problem));
    }

    fn add(&mut self, folders: &Folders, problem: Diagnostic) {
        let problem = folders.locate(problem);
        if !self.told.contains(&problem) {
            say(&problem);
            self.told.push(problem);
        }
    }
}

/// On the line of the first of `names` that the file's code has.
fn warning_at(engine: &Engine, file: &str, names: [&str; 2], message: &str, hint: &str) -> Diagnostic {
    let source = engine.pack().read(file, Limits::default().source_bytes).unwrap_or_default();
    let tokens = mizzle::tokenize(&source);
    let line_with = |name: &str| {
        let token = tokens.iter().find(|token| source[token.span.clone()] == *name.as_bytes())?;
        Some(source[..token.span.start].split(|&byte| byte == b'\n').count() as u32)
    };
    let mut warning = Diagnostic::warning(file, message);
    warning.hint = Some(hint.into());
    warning.at(names.into_iter().find_map(line_with).unwrap_or(1), &source)
}

fn draws_nothing(engine: &Engine, file: &str) -> Diagnostic {
    let message = format!("the effect draws nothing in its first {PLAYED} seconds");
    let hint = "an emitter needs a `rate`, a `burst` or an `fx:emit`, and a `line` or `quad` with some alpha";
    warning_at(engine, file, ["emitter", "effect"], &message, hint)
}

fn broken_promise(engine: &mut Engine, effect: &str, file: &str) -> Result<Option<Diagnostic>> {
    let Ok(info @ EffectInfo { radius: Some(promised), .. }) = engine.effect_info(effect) else { return Ok(None) };
    let furthest = radius::furthest(engine, effect, &info, &eye_view())?;
    let message = format!("the effect draws {furthest:.1} m away, beyond its `radius` of {promised}");
    let hint = "raise the radius, or it may vanish while part of it is in view";
    Ok((f64::from(furthest) > promised).then(|| warning_at(engine, file, ["radius", "effect"], &message, hint)))
}

fn eye_view() -> View {
    let (camera, size) = (Camera::new(Viewpoint::Eye, Vec3::ZERO), Vec2::new(1280.0, 720.0));
    let mut view =
        View::new(camera.view().to_cols_array_2d(), camera.projection(size).to_cols_array_2d(), size.as_uvec2().into());
    view.focus = Some(camera.focus.into());
    view
}

/// Plays an effect with each value of its boolean and choice params. Returns whether it loaded and
/// yet never drew, signalled or sent anything.
fn is_silent(engine: &mut Engine, effect: &str) -> Result<bool> {
    let Ok(info) = engine.effect_info(effect) else { return Ok(false) };
    let view = eye_view();
    engine.set_wind([1.3, 0.0, 0.4]);

    let mut silent = true;
    for settings in combinations(&info.params) {
        let handle = engine.play(effect)?;
        engine.instance(handle).set_target(TARGET).set_forward(Vec3::X);
        for (name, value) in settings {
            engine.instance(handle).set_param(name, value)?;
        }
        silent &= play(engine, handle, &view);
        engine.instance(handle).kill();
    }
    Ok(silent)
}

fn play(engine: &mut Engine, handle: Handle, view: &View) -> bool {
    let (mut silent, mut room) = (true, Primitives::default());
    engine.set_sound(true);
    for step in 0..((PLAYED + STOPPED) * FPS) as u32 {
        engine.update(if step == 0 { 0.0 } else { 1.0 / FPS });
        if step <= 1 {
            engine.audit(handle, view);
        }
        let frame = engine.frame(view);
        silent = silent
            && engine.environment().is_none()
            && engine.events().is_empty()
            && engine.signals().is_empty()
            && engine.sounds().is_empty()
            && frame.evaluate(&mut room).next().is_none();
        if f64::from(step) == PLAYED * FPS {
            engine.instance(handle).stop();
        }
    }
    silent
}

fn combinations(params: &[Param]) -> Vec<Vec<(&str, Value)>> {
    let switches = params.iter().map(|param| {
        let values: Vec<Value> = match &param.kind {
            ParamKind::Bool => vec![true.into(), false.into()],
            ParamKind::Choice(choices) => choices.iter().map(|choice| choice.as_str().into()).collect(),
            _ => Vec::new(),
        };
        values
            .into_iter()
            .filter(|value| *value != param.default)
            .map(|value| (param.name.as_str(), value))
            .collect::<Vec<_>>()
    });
    let all = switches.clone().fold(1, |count: usize, others| count.saturating_mul(others.len() + 1));
    switches.fold(vec![Vec::new()], |mut found, others| {
        let bases = if all <= MAX_COMBINATIONS { found.clone() } else { vec![Vec::new()] };
        found.extend(
            bases.iter().flat_map(|base| others.iter().map(|other| [&base[..], std::slice::from_ref(other)].concat())),
        );
        found
    })
}
