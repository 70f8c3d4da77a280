//! A script that loaded, with its traces and textures.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::extents::ExtentCache;
use crate::diagnostic::Diagnostic;
use crate::engine::services::Services;
use crate::frame::Source;
use crate::model::surface::Surfaces;
use crate::model::{Model, ModelSpec};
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
    /// For the meshes and lights of `draw` that have no texture function.
    pub plain: TopLevelProcedural,
    /// For each emitter. They are found at the first shift of the origin.
    pub stored_positions: OnceLock<Vec<StoredPositions>>,
    pub reads_target: bool,
    inputs: OnceLock<Vec<(u16, u8)>>,
    pub extents: ExtentCache,
}

impl Variant {
    /// The slot and the axis of each shared value that its particle functions read, in order.
    pub(crate) fn inputs(&self) -> &[(u16, u8)] {
        self.inputs.get_or_init(|| {
            let all: BTreeSet<_> = self.traces.iter().flat_map(|trace| trace.instance_data.inputs()).collect();
            all.into_iter().collect()
        })
    }
}

pub(crate) struct Compiled {
    pub script: Script,
    pub source: Arc<Source>,
    variants: Vec<Arc<Variant>>,
    /// Whether there was no time to read some of its textures.
    has_pending_assets: bool,
    /// The script's, when its models were last looked up.
    model_revision: usize,
}

impl Compiled {
    pub(crate) fn new(name: &Arc<str>, script: Script) -> Compiled {
        let source =
            Source { effect: name.clone(), path: script.path().into(), textures: Vec::new(), models: Vec::new() };
        Compiled {
            script,
            source: Arc::new(source),
            variants: Vec::new(),
            has_pending_assets: false,
            model_revision: 0,
        }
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
        let ((traces, procedurals), failure): ((Vec<Trace>, _), _) = match self.script.trace_all(params) {
            Ok(traced) => (traced, None),
            Err(failure) => (Default::default(), Some(failure)),
        };
        let reads_target = traces.iter().any(|trace| trace.reads_target);
        let traces = traces.into_iter().map(Arc::new).collect();
        let variant = Arc::new(Variant {
            switches: self.switches(params).collect(),
            traces,
            procedurals,
            reads_target,
            ..Variant::default()
        });
        self.variants.push(variant.clone());
        (variant, failure)
    }

    /// Of every variant so far.
    pub(crate) fn traces(&self) -> impl Iterator<Item = (&Arc<Trace>, &EmitterDeclaration)> {
        self.variants.iter().flat_map(|variant| variant.traces.iter().zip(&self.script.declaration.emitters))
    }

    fn set_assets(&mut self, textures: Vec<Arc<Texture>>, models: Vec<Arc<Model>>) {
        self.source =
            Arc::new(Source { effect: self.source.effect.clone(), path: self.source.path.clone(), textures, models });
    }

    pub(crate) fn has_new_assets(&self) -> bool {
        let (textures, model_revision) = self.script.asset_counts();
        self.has_pending_assets || textures > self.source.textures.len() || model_revision != self.model_revision
    }

    /// Lets go of the textures and the models, until they are next resolved.
    pub(crate) fn put_back_assets(&mut self, services: &mut Services) {
        if !self.source.textures.is_empty() || !self.source.models.is_empty() {
            services.textures.touch(&self.source.textures);
            self.set_assets(Vec::new(), Vec::new());
            self.model_revision = 0;
        }
    }

    fn resolve_models(&mut self, services: &mut Services, errors: &mut Vec<Diagnostic>) -> Vec<Arc<Model>> {
        self.model_revision = self.script.asset_counts().1;
        let mut models = Vec::new();
        for (spec, is_sampled, place) in self.script.models() {
            let model = match &spec {
                ModelSpec::Made(model) => Some(model.clone()),
                ModelSpec::File(path)
                    if services.models.is_pending(path) && services.asset_time > services.limits.deadline =>
                {
                    self.has_pending_assets = true;
                    services.models.peek(path)
                }
                ModelSpec::File(path) => {
                    let start = services.clock.now();
                    let entry = services.models.get(path, &services.pack, &services.limits);
                    services.asset_time += services.clock.since(start);
                    errors.extend(entry.error.clone().map(|(message, hint)| place.clone().saying(&message).hint(hint)));
                    entry.asset.clone()
                }
            };
            let model = models.push_mut(model.unwrap_or_default());
            if is_sampled
                && let Some(surface) = model.surface()
                && !services.surfaces.insert(Surfaces::key(spec.hash(), true), surface)
            {
                errors.push(place.saying("too many models and shapes are given to `point_on` at once"));
            }
        }
        models
    }

    /// Looks every texture up again, and returns what is wrong with them.
    pub(crate) fn resolve_assets(&mut self, services: &mut Services) -> Vec<Diagnostic> {
        let (mut textures, mut errors, mut held) = (Vec::new(), Vec::new(), 0);
        self.has_pending_assets = false;
        for (spec, place) in self.script.textures() {
            if let Some(stand_in) =
                services.textures.pending(&spec).filter(|_| services.asset_time > services.limits.deadline)
            {
                self.has_pending_assets = true;
                textures.push(stand_in);
                continue;
            }
            let start = services.clock.now();
            let entry = services.textures.get(&spec, held, &services.pack, &services.limits);
            services.asset_time += services.clock.since(start);
            held += entry.texture.bytes();
            textures.push(entry.texture.clone());
            errors.extend(entry.error.clone().map(|(message, hint)| place.saying(&message).hint(hint)));
        }
        let models = self.resolve_models(services, &mut errors);
        self.set_assets(textures, models);
        errors
    }
}
