//! A script that loaded, with its traces and textures.

use std::sync::{Arc, OnceLock};

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::engine::services::Services;
use crate::frame::Source;
use crate::script::{EmitterDeclaration, Script, ScriptError, StoredPositions};
use crate::texture::Texture;
use crate::trace::{TopLevelProcedural, Trace};

const MAX_VARIANTS: usize = 64;

/// The particle functions as traced for one combination of boolean and choice params.
#[derive(Default)]
pub(crate) struct Variant {
    switches: Vec<f64>,
    /// One for each emitter, or none if tracing failed.
    pub traces: Vec<Arc<Trace>>,
    /// The same for each texture function of the top level.
    pub procedurals: Vec<TopLevelProcedural>,
    /// For each emitter. They are found at the first shift of the origin.
    pub stored_positions: OnceLock<Vec<StoredPositions>>,
}

pub(crate) struct Compiled {
    pub script: Script,
    pub source: Arc<Source>,
    variants: Vec<Arc<Variant>>,
    /// Whether there was no time to read some of its textures.
    has_pending_textures: bool,
}

impl Compiled {
    pub(crate) fn new(name: &Arc<str>, script: Script) -> Compiled {
        let source = Source { effect: name.clone(), path: script.path().into(), textures: Vec::new() };
        Compiled { script, source: Arc::new(source), variants: Vec::new(), has_pending_textures: false }
    }

    fn switches(&self, params: &[DVec3]) -> impl Iterator<Item = f64> {
        let params = self.script.declaration.params.iter().zip(params);
        params.filter(|(param, _)| param.is_switch()).map(|(_, value)| value.x)
    }

    pub(crate) fn known_variant(&self, params: &[DVec3]) -> Option<Arc<Variant>> {
        self.variants.iter().find(|variant| variant.switches.iter().copied().eq(self.switches(params))).cloned()
    }

    /// A combination that fails is remembered too, and draws nothing.
    pub(crate) fn trace(&mut self, params: &[DVec3]) -> (Arc<Variant>, Option<Box<ScriptError>>) {
        if self.variants.len() >= MAX_VARIANTS {
            self.variants.retain(|variant| Arc::strong_count(variant) > 1);
        }
        let ((traces, procedurals), failure) = match self.script.trace_all(params) {
            Ok(traced) => (traced, None),
            Err(failure) => (Default::default(), Some(failure)),
        };
        let traces = traces.into_iter().map(Arc::new).collect();
        let variant =
            Arc::new(Variant { switches: self.switches(params).collect(), traces, procedurals, ..Variant::default() });
        self.variants.push(variant.clone());
        (variant, failure)
    }

    /// Of every variant so far.
    pub(crate) fn traces(&self) -> impl Iterator<Item = (&Arc<Trace>, &EmitterDeclaration)> {
        self.variants.iter().flat_map(|variant| variant.traces.iter().zip(&self.script.declaration.emitters))
    }

    fn set_textures(&mut self, textures: Vec<Arc<Texture>>) {
        self.source = Arc::new(Source { effect: self.source.effect.clone(), path: self.source.path.clone(), textures });
    }

    pub(crate) fn has_new_textures(&self) -> bool {
        self.has_pending_textures || self.script.texture_count() > self.source.textures.len()
    }

    /// Lets go of the textures, until they are next resolved.
    pub(crate) fn put_back_textures(&mut self, services: &mut Services) {
        if !self.source.textures.is_empty() {
            services.textures.touch(&self.source.textures);
            self.set_textures(Vec::new());
        }
    }

    /// Looks every texture up again, and returns what is wrong with them.
    pub(crate) fn resolve_textures(&mut self, services: &mut Services) -> Vec<Diagnostic> {
        let (mut textures, mut errors, mut held) = (Vec::new(), Vec::new(), 0);
        self.has_pending_textures = false;
        for (spec, place) in self.script.textures() {
            if let Some(stand_in) =
                services.textures.pending(&spec).filter(|_| services.texture_time > services.limits.deadline)
            {
                self.has_pending_textures = true;
                textures.push(stand_in);
                continue;
            }
            let start = services.clock.now();
            let entry = services.textures.get(&spec, held, &services.pack, &services.limits);
            services.texture_time += services.clock.since(start);
            held += entry.texture.bytes();
            textures.push(entry.texture.clone());
            errors.extend(entry.error.clone().map(|(message, hint)| place.saying(&message).hint(hint)));
        }
        self.set_textures(textures);
        errors
    }
}
