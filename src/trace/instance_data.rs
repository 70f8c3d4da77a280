//! Instance data: the values that a trace works out once a frame for each instance, and then its past if that is read.

use std::collections::HashMap;

use crate::formula::exact::{Prologue, Scope};
use crate::formula::graph::{Action, Graph, NodeId, Term};
use crate::formula::inputs::TableRead;
use crate::past::PAST_LEN;

pub(crate) struct InstanceData {
    prologue: Prologue,
    /// The places of the prologue's values that make it up.
    values: Vec<u32>,
    reads_past: bool,
}

impl InstanceData {
    /// It holds `nodes`, which are among those that `outputs` need. Also returns where to find each, by its id.
    pub(super) fn new(
        graph: &Graph,
        outputs: &[Term],
        nodes: &[NodeId],
    ) -> (InstanceData, impl Fn(NodeId) -> usize + use<>) {
        let (prologue, places) = Prologue::new(graph, outputs);
        let values: Vec<u32> = nodes.iter().map(|&node| places[node as usize]).collect();
        let in_instance: HashMap<u32, usize> = values.iter().copied().zip(0..).collect();
        let mut needed = graph.behind(outputs.iter().copied());
        let reads_past = needed.any(|node| matches!(node.action, Action::TableRead(TableRead::Past(_))));
        (InstanceData { prologue, values, reads_past }, move |node| in_instance[&places[node as usize]])
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len() + if self.reads_past { PAST_LEN } else { 0 }
    }

    /// Where the past starts.
    pub(crate) fn past(&self) -> usize {
        self.values.len()
    }

    /// About how many operations it takes to write.
    pub(crate) fn cost(&self) -> usize {
        self.prologue.len() + if self.reads_past { PAST_LEN } else { 0 }
    }

    /// `scratch` is for the prologue. Returns the room for the past, which is empty if that is not read.
    pub(crate) fn write<'a>(
        &self,
        scope: &Scope,
        scratch: &mut Vec<f64>,
        instance_data: &'a mut [f32],
    ) -> &'a mut [f32] {
        self.prologue.run(scope, scratch);
        for (out, &place) in instance_data.iter_mut().zip(&self.values) {
            *out = scratch[place as usize] as f32;
        }
        &mut instance_data[self.past()..self.len()]
    }
}
