//! No modules import each other in a ring. A module and its own submodules count as one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::ROOT;

type Module = Vec<String>;

/// The modules that `code`, which is in `module`, names through `crate::` or `super::`.
fn named_in(code: &str, module: &[String]) -> Vec<Module> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut found = Vec::new();
    for (prefix, base) in [("crate::", &[][..]), ("super::", &module[..module.len().saturating_sub(1)])] {
        for rest in code.split(prefix).skip(1) {
            let path: String = rest.chars().take_while(|&c| is_name(c) || c == ':').collect();
            let list = rest[path.len()..].strip_prefix('{').and_then(|list| list.split_once('}'));
            for item in list.map_or("", |list| list.0).split(',') {
                let whole = format!("{path}{}", item.trim());
                found.push(base.iter().cloned().chain(whole.split("::").map(String::from)).collect());
            }
        }
    }
    found
}

fn read_modules(folder: &Path, parent: &[String], out: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let module = [parent, &[path.file_stem().unwrap().to_string_lossy().into()]].concat();
        if path.is_dir() && module != ["bin"] {
            read_modules(&path, &module, out);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(path).unwrap();
            out.insert(module, text.lines().filter(|line| !line.trim_start().starts_with("//")).collect());
        }
    }
}

/// The modules that are in a ring of siblings, or lead to one.
fn tangled(modules: &BTreeMap<Module, String>) -> BTreeSet<String> {
    let mut edges = BTreeSet::new();
    for (from, code) in modules {
        for to in named_in(code, from) {
            let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) else { continue };
            edges.insert((from[..=fork].join("::"), to[..=fork].join("::")));
        }
    }
    loop {
        let users: BTreeSet<String> = edges.iter().map(|edge| edge.0.clone()).collect();
        let before = edges.len();
        edges.retain(|edge| users.contains(&edge.1));
        if edges.len() == before {
            return edges.into_iter().map(|(from, to)| format!("{from} → {to}")).collect();
        }
    }
}

#[test]
fn a_ring_is_noticed() {
    let files =
        [("a", "use crate::{Thing, b};"), ("b", ""), ("b/c", "fn f() { crate::a::g() }"), ("d", "use super::e;")];
    let modules = files.map(|(path, code)| (path.split('/').map(String::from).collect(), code.into()));
    assert_eq!(tangled(&modules.into()), ["a → b".into(), "b → a".into()].into());
}

#[test]
fn the_library_and_the_program_have_no_rings() {
    for root in ["src", "src/bin/mizzle"] {
        let mut modules = BTreeMap::new();
        read_modules(&Path::new(ROOT).join(root), &[], &mut modules);
        assert!(modules.len() > 20);
        assert_eq!(tangled(&modules), BTreeSet::new(), "in {root}");
    }
}
