//! Lets `draw` use a texture function. Such a primitive becomes a particle whose attrs are its fields.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Sketch, Trace};
use crate::formula::graph::{Action, Graph, Term};
use crate::formula::inputs::{Own, Recall};
use crate::primitive::{Style, Topology};

/// Each is a shader.
pub(crate) const MOST_STYLES: usize = 16;

/// A texture function from a script's top level, traced apart from any particle.
pub(crate) struct Canvas {
    graph: Graph,
    color: [Term; 4],
    traces: Mutex<Vec<Arc<Trace>>>,
}

impl Canvas {
    pub(crate) fn new(graph: Graph, color: [Term; 4]) -> Canvas {
        Canvas { graph, color, traces: Mutex::default() }
    }

    /// `None` once it has been drawn in too many other styles.
    pub(crate) fn trace_for(&self, style: Style) -> Option<Arc<Trace>> {
        // How many segments it has is left to its group.
        let style = Style { segments: style.segments.and(Some(Topology::QUAD)), ..style };
        let mut traces = self.traces.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = traces.iter().find(|trace| trace.calls[0].style == style) {
            return Some(known.clone());
        }
        if traces.len() == MOST_STYLES {
            return None;
        }
        let mut graph = self.graph.clone();
        let fields = std::array::from_fn(|place| graph.input(Action::Own(Own::Attr(place as u8)), false));
        let bend = style.segments.map(|_| {
            let corner = graph.input(Action::Own(Own::Corner(2)), false);
            std::array::from_fn(|slot| graph.recall(Recall::Corner(slot as u8), corner, false))
        });
        traces.push(Arc::new(Trace::new(&graph, &[Sketch { style, fields, bend, paint: Some(self.color) }])));
        traces.last().cloned()
    }
}
