//! Works formulas out one node at a time, in f64.

use std::collections::HashMap;

use glam::DVec3;

use super::graph::{Action, Graph, Node, Term};
use super::inputs::{POSE, Pixel, Rate, SharedValues, StateValue, TableRead, Varying, World};
use super::random;

/// The once-a-frame nodes that some outputs need. It runs for every instance, so what is repeated is worked out once.
pub(crate) struct Prologue {
    /// The first values. Each step adds one, from those at the places that it names.
    pub(super) constants: Vec<f64>,
    pub(super) steps: Vec<(Action, [u32; 3])>,
}

impl Prologue {
    /// Also returns the place of each node's value, by its id.
    pub(crate) fn new(graph: &Graph, outputs: &[Term]) -> (Prologue, Vec<u32>) {
        let needed = graph.reach(outputs.iter().copied());
        let nodes = graph.nodes().iter().enumerate().filter(|(id, node)| needed[*id] && node.rate == Rate::Frame);
        let (mut constants, mut constant_places) = (Vec::new(), HashMap::new());
        for value in nodes.clone().flat_map(|(_, node)| node.args).filter_map(Term::plain) {
            constant_places.entry(value.to_bits()).or_insert_with(|| {
                constants.push(value);
                constants.len() as u32 - 1
            });
        }
        let (mut steps, mut step_places, mut places) = (Vec::new(), HashMap::new(), vec![0; graph.nodes().len()]);
        for (id, node) in nodes {
            let args = node.args.map(|arg| match arg {
                Term::Plain(value) => constant_places[&value.to_bits()],
                Term::Node(id) => places[id as usize],
            });
            places[id] = *step_places.entry((node.action, args)).or_insert_with(|| {
                steps.push((node.action, args));
                (constants.len() + steps.len() - 1) as u32
            });
        }
        (Prologue { constants, steps }, places)
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    /// The slot and the axis of each shared value that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (u16, u8)> {
        self.steps.iter().filter_map(|step| match step.0 {
            Action::Shared { slot, axis } => Some((slot, axis)),
            _ => None,
        })
    }

    pub(crate) fn run(&self, scope: &Scope, values: &mut Vec<f64>) {
        values.clone_from(&self.constants);
        let particle = Sample::default();
        for &(action, [a, b, c]) in &self.steps {
            values.push(scope.apply(action, [values[a as usize], values[b as usize], values[c as usize]], &particle));
        }
    }
}

/// All that a formula can read, apart from the particle.
pub(crate) struct Scope<'a> {
    pub shared: &'a SharedValues,
    pub params: &'a [DVec3],
    pub world: &'a World,
}

/// One particle and one of its pixels, for running a formula in f64.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub age: f64,
    pub life: f64,
    pub index: u32,
    pub origin: DVec3,
    pub attrs: [f32; super::inputs::ATTR_SLOTS],
}

impl Sample {
    /// Every channel of every image.
    const TEXEL: f64 = 0.61;

    fn varying(&self, own: Varying) -> f64 {
        match own {
            Varying::Age => self.age,
            Varying::Life => self.life,
            Varying::Index => self.index.into(),
            Varying::Origin(axis) => self.origin[axis.into()],
            Varying::Attr(slot) => self.attrs[usize::from(slot)].into(),
            Varying::Pose(slot) => [0.0, 0.0, -1.0, 0.0, 1.0, 0.0, 0.3, 0.1, -0.7][usize::from(slot)],
            Varying::Pixel(Pixel::SceneSky, _) => (self.index % 2).into(),
            Varying::Pixel(part, axis) => self.random(part as u32 * 3 + u32::from(axis)),
            Varying::Corner(axis) => self.random(u32::from(axis) + 100),
            // No particle function reads these.
            Varying::Carried(_) | Varying::State(_) | Varying::Step => 0.0,
        }
    }

    fn kept(kept: StateValue) -> f64 {
        match kept {
            StateValue::Now(slot) | StateValue::Then(slot) => 0.23 + 0.11 * f64::from(slot),
            StateValue::Lead => 0.0,
            StateValue::Alive => 1.0,
        }
    }

    fn random(&self, key: u32) -> f64 {
        random::draw(random::combine(0, self.index), key).into()
    }
}

impl Scope<'_> {
    /// The value of `node`, given those of the nodes before it.
    pub(crate) fn evaluate(&self, node: &Node, values: &[f64], particle: &Sample) -> f64 {
        let args = node.args.map(|arg| match arg {
            Term::Plain(value) => value,
            Term::Node(id) => values[id as usize],
        });
        self.apply(node.action, args, particle)
    }

    #[inline(always)]
    fn apply(&self, action: Action, args: [f64; 3], particle: &Sample) -> f64 {
        match action {
            Action::Op(op) => op.exact(args),
            Action::Lookup(lookup) => self.world.look_up(lookup, args.map(|arg| arg as f32)).into(),
            Action::Ray(_) => 0.0,
            Action::Random | Action::FreshRandom => particle.random(args[0] as u32),
            Action::Fetch(_) | Action::Channel(_) => Sample::TEXEL,
            Action::Varying(own) => particle.varying(own),
            Action::TableRead(TableRead::Past(slot)) => {
                self.shared.get(POSE[usize::from(slot / 3)])[usize::from(slot % 3)]
            }
            Action::TableRead(TableRead::StateValue(kept)) => Sample::kept(kept),
            // No script's own graph has these.
            Action::TableRead(TableRead::Corner(_) | TableRead::Column(_)) => 0.0,
            Action::Shared { slot, axis } => self.shared.slot(self.params, slot.into())[axis.into()],
        }
    }
}
