//! Instance data: the values that a trace works out once a frame for each instance, and then its past if that is read.

use std::collections::HashMap;

use crate::formula::batch::{BATCH, Batch, InputRows, Value};
use crate::formula::exact::{Prologue, Scope};
use crate::formula::graph::{Action, Graph, NodeId, Term};
use crate::formula::inputs::{Shared, TableRead, World};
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

    /// The slot and the axis of each shared value that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = (u16, u8)> {
        self.prologue.inputs()
    }

    /// Adds that of each of the `chosen` rows to `out`, with room for its past. It stops once `has_time` says no.
    pub(crate) fn write_many(
        &self,
        (rows, chosen): (&InputRows, &[usize]),
        world: &World,
        batch: &mut Batch,
        out: &mut Vec<f32>,
        mut has_time: impl FnMut(usize) -> bool,
    ) -> usize {
        batch.begin(&self.prologue, rows, world);
        let (mut common, mut own) = (vec![0.0; self.len()], Vec::new());
        for (at, &place) in self.values.iter().enumerate() {
            match batch.values[place as usize] {
                Value::Same(value) => common[at] = value as f32,
                Value::Each(column) => own.push((at, column as usize)),
            }
        }
        let mut written = 0;
        for chosen in chosen.chunks(BATCH).take_while(|chosen| has_time(chosen.len() * self.cost() / 8)) {
            batch.run(rows, chosen, world);
            let start = out.len();
            chosen.iter().for_each(|_| out.extend_from_slice(&common));
            for &(at, column) in &own {
                for (data, value) in out[start..].chunks_exact_mut(common.len()).zip(&batch.columns[column]) {
                    data[at] = *value as f32;
                }
            }
            written += chosen.len();
        }
        written
    }

    pub(super) fn reads(&self, input: Shared) -> bool {
        self.inputs().any(|(slot, _)| usize::from(slot) == input as usize)
    }

    pub(crate) fn reads_past(&self) -> bool {
        self.reads_past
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
