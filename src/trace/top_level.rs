//! Lets `draw` use a texture function, a mesh or a light. Such a primitive becomes a particle whose attrs are its fields.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Trace, TracedCall};
use crate::formula::graph::{Action, Graph, Term};
use crate::formula::inputs::{TableRead, Varying};
use crate::primitive::{Style, Topology};

/// Each is a shader.
pub(crate) const MAX_STYLES: usize = 64;

/// A texture function from a script's top level, traced apart from any particle. By default it has none.
#[derive(Default)]
pub(crate) struct TopLevelProcedural {
    graph: Graph,
    color: Option<[Term; 4]>,
    traces: Mutex<Vec<Arc<Trace>>>,
}

impl TopLevelProcedural {
    pub(crate) fn new(graph: Graph, color: [Term; 4]) -> TopLevelProcedural {
        TopLevelProcedural { graph, color: Some(color), traces: Mutex::default() }
    }

    /// `None` once it has been drawn in too many other styles.
    pub(crate) fn trace_for(&self, style: Style) -> Option<Arc<Trace>> {
        // How many segments it has is left to its group.
        let style = Style { segments: style.segments.and(Some(Topology::QUAD)), ..style };
        let mut traces = self.traces.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = traces.iter().find(|trace| trace.calls[0].style == style) {
            return Some(known.clone());
        }
        if traces.len() == MAX_STYLES {
            return None;
        }
        let mut graph = self.graph.clone();
        let fields = std::array::from_fn(|place| graph.input(Action::Varying(Varying::Attr(place as u8)), false));
        let corner_function = style.segments.map(|_| {
            let corner = graph.input(Action::Varying(Varying::Corner(2)), false);
            std::array::from_fn(|slot| graph.read_table(TableRead::Corner(slot as u8), corner, false))
        });
        traces.push(Arc::new(Trace::new(
            &graph,
            &[TracedCall { style, fields, corner_function, procedural: self.color }],
        )));
        traces.last().cloned()
    }
}
