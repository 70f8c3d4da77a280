//! The docs and the editor's definitions are true.

use std::collections::BTreeSet;
use std::fs;

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::*;

const DEFINITIONS: &str = include_str!("../../include/mizzle.d.lua");

/// The path and the text of each page.
fn pages() -> Vec<(std::path::PathBuf, String)> {
    let docs = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([format!("{ROOT}/README.md").into()]);
    paths.map(|path| (path.clone(), fs::read_to_string(&path).unwrap())).collect()
}

/// The blocks of one language, from every page.
pub fn examples(language: &str) -> Vec<String> {
    let found: Vec<_> = pages().iter().flat_map(|(_, page)| blocks(page, language)).map(String::from).collect();
    assert!(!found.is_empty());
    found
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn every_lua_and_toml_block_runs_without_a_warning() {
    let mut count = 0;
    for (_, page) in pages() {
        let (folder, scripts) = (Folder::new(&[]), blocks(&page, "lua"));
        for script in &scripts {
            let path = script.lines().next().unwrap().strip_prefix("-- ").expect("a block starts with its path");
            assert!(!folder.path(path).exists(), "two blocks are called {path}");
            folder.write(path, script);
        }
        let manifests = blocks(&page, "toml");
        for manifest in manifests.iter().chain((!scripts.is_empty() && manifests.is_empty()).then_some(&"")) {
            folder.write("effects/pack.toml", manifest);
            mizzle(folder.root(), "check").exits(0, "all is well");
        }
        count += scripts.len() + manifests.len();
    }
    assert!(count >= 10);
}

/// Its headings, as a link spells them.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
    let is_kept = |c: &char| c.is_alphanumeric() || "-_".contains(*c);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|own| own == anchor);
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{link} in {}", path.display());
        }
    }
}

fn defined_fields(class: &str) -> BTreeSet<&'static str> {
    let lines = DEFINITIONS.lines().skip_while(|line| *line != format!("---@class mizzle.{class}")).skip(1);
    let fields = lines.take_while(|line| line.starts_with("---")).filter_map(|line| line.strip_prefix("---@field "));
    fields.filter_map(|field| field.split([' ', '?']).next()).filter(|name| !name.starts_with('[')).collect()
}

#[test]
fn the_definitions_have_the_fields_that_the_engine_accepts() {
    let particle = |code: &str| format!("e:emitter('a', {{}}, function(p, fx) {code} end)");
    for (class, options, body) in [
        ("EffectOptions", "qqqqq = 1", String::new()),
        ("ParamOptions", "params = { a = { qqqqq = 1 } }", String::new()),
        ("EmitterOptions", "", "e:emitter('a', { qqqqq = 1 }, print)".into()),
        ("EmitOptions", "", particle("") + "function e.init(fx) fx:emit('a', { qqqqq = 1 }) end"),
        ("TextureOptions", "", "texture('dot.png', { qqqqq = 1 })".into()),
        ("Fx", "", particle("print(fx.qqqqq)")),
        ("Zone", "", particle("print(fx.zone.qqqqq)")),
        ("CacheOptions", "", "texture(print, { qqqqq = 1 })".into()),
        ("Environment", "", "function e.environment() return { qqqqq = 1 } end".into()),
        ("Camera", "", particle("print(fx.camera.qqqqq)")),
        ("Particle", "", particle("print(p.qqqqq)")),
        ("Pixel", "", "texture(function(px) return px.qqqqq end)".into()),
        ("Scene", "", "texture(function(px) return px.scene.qqqqq end)".into()),
        ("Line", "", particle("line { qqqqq = 1 }")),
        ("Quad", "", particle("quad { qqqqq = 1 }")),
        ("Fill", "", "function e.draw() fill { qqqqq = 1 } end".into()),
    ] {
        let (mut engine, _) = play(options, &body);
        engine.update(0);
        seen(&mut engine);
        let hint = assert_told(&mut engine, "choose from: ").hint.unwrap();
        assert_eq!(
            hint["choose from: ".len()..].split(", ").collect::<BTreeSet<_>>(),
            defined_fields(class),
            "{class}"
        );
    }
}

#[test]
fn the_definitions_have_the_functions_that_scripts_have() {
    let (mut engine, _) = play(
        "",
        "function e.init(fx)
           for name in _G do fx:event(name) end
           for name in math do fx:event('math.' .. name) end
         end",
    );
    let stock = mlua::Lua::new();
    let mut real: BTreeSet<String> = run(&mut engine, 0.0, 1.0).into_iter().collect();
    real.retain(|name| !stock.globals().contains_key(&**name).unwrap());

    let functions = DEFINITIONS.lines().filter_map(|line| line.strip_prefix("function ")?.split('(').next());
    let constants = defined_fields("Math").into_iter().map(|name| format!("math.{name}"));
    assert_eq!(real, functions.map(String::from).chain(constants).collect());
}
