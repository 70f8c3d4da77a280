//! A particle function, traced: a kernel for each primitive that it draws.

mod corner_function;
pub(crate) mod extent;
mod instance_data;
pub(crate) mod procedural;
pub(crate) mod simulation;
mod top_level;

use std::sync::Arc;

use crate::formula::graph::{Action, Graph, NodeId, Term};
use crate::formula::inputs::{CORNER_LEN, Lookup, Rate, Shared, Varying};
use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;
use crate::primitive::{FIELDS, Style};
pub(crate) use corner_function::CornerFunction;
use extent::ExtentFormula;
pub(crate) use instance_data::InstanceData;
use procedural::{MAX_SHADER_PIXEL_COST, Procedural};
use simulation::Simulation;
pub(crate) use top_level::{MAX_STYLES, TopLevelProcedural};

/// A particle counts once against the limit for each so much of its cost.
const COST_PER_WEIGHT: usize = 4096;
/// A driver may take minutes to compile a costlier kernel.
const MAX_VERTEX_COST: usize = 6000;
/// A shader may work out so many corners, to find which way a ribbon or grid runs.
const NEIGHBOURS: usize = 4;
/// On the CPU, a primitive with a texture function has at least about so many corners, in the room of so many plain ones.
const PROCEDURAL_CORNERS: usize = 12;
const PROCEDURAL_ROOM: usize = 3;

/// A primitive's call as a script made it.
#[derive(Clone, Copy)]
pub(crate) struct TracedCall {
    pub style: Style,
    pub fields: [Term; FIELDS],
    /// One of its corners, if it has segments.
    pub corner_function: Option<[Term; CORNER_LEN]>,
    /// What its texture function returns.
    pub procedural: Option<[Term; 4]>,
}

/// What one call does for each particle.
#[cfg_attr(not(gpu), expect(dead_code))]
pub(crate) struct Call {
    pub style: Style,
    /// Its outputs are the fields, and then what is carried to the pixels and to the corners.
    pub kernel: Kernel,
    pub corner_function: Option<CornerFunction>,
    pub procedural: Option<Procedural>,
    /// Where the kernel's values start in an instance's data.
    pub instance_offset: usize,
    pub fits_shader: bool,
}

pub(crate) struct Trace {
    pub calls: Vec<Arc<Call>>,
    /// All the calls as one, for the CPU, with a stage for each.
    pub schedule: Schedule,
    /// Of one particle on the CPU.
    pub cost: usize,
    pub primitives: usize,
    /// Whether its spawns must keep the instance's pose.
    pub reads_pose: bool,
    pub reads_drift: bool,
    pub reads_zone: bool,
    pub reads_world: bool,
    pub reads_target: bool,
    pub extent: ExtentFormula,
    /// Whether it reads no clock, and nothing of a spawn or of the instance's pose from which one could be made.
    pub is_timeless: bool,
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub reads_surfaces: bool,
    /// Each call's part starts on a whole RGBA texel.
    pub instance_data: InstanceData,
    /// If its particles have state.
    pub simulation: Option<Arc<Simulation>>,
}

impl TracedCall {
    /// All that it works out.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> + use<> {
        let (corner_function, procedural) =
            (self.corner_function.into_iter().flatten(), self.procedural.into_iter().flatten());
        self.fields.into_iter().take(self.style.kind.len()).chain(corner_function).chain(procedural)
    }
}

impl Call {
    /// `instance_data` gains the nodes that its kernels read, and `outputs` those of the particle's kernel.
    fn new(graph: &Graph, traced_call: &TracedCall, instance_data: &mut Vec<NodeId>, outputs: &mut Vec<Term>) -> Call {
        let mut add_to_instance = |kernel: &Kernel| {
            let start = instance_data.len();
            instance_data.extend(&kernel.instance_data);
            // Padded with any node that has a value.
            instance_data
                .resize(instance_data.len().next_multiple_of(4), instance_data.first().copied().unwrap_or_default());
            start
        };
        let pixel = traced_call.procedural.map(|color| Kernel::new(graph, &color, Rate::Pixel));
        let corner = traced_call.corner_function.map(|corner| Kernel::new(graph, &corner, Rate::Corner));
        let first = outputs.len();
        outputs.extend(&traced_call.fields[..traced_call.style.kind.len()]);
        outputs.extend(pixel.iter().chain(&corner).flat_map(|faster| &faster.carried));
        let kernel = Kernel::new(graph, &outputs[first..], Rate::Particle);
        let instance_offset = add_to_instance(&kernel);
        let procedural =
            pixel.map(|pixel| (add_to_instance(&pixel), pixel)).map(|(start, pixel)| Procedural::new(pixel, start));
        let corner_function = corner
            .map(|corner| (add_to_instance(&corner), corner))
            .map(|(start, corner)| CornerFunction::new(corner, start));
        let vertex_cost = kernel.cost()
            + corner_function.as_ref().map_or(0, |corner_function| corner_function.kernel.cost() * NEIGHBOURS);
        let fits_shader = vertex_cost <= MAX_VERTEX_COST
            && procedural.as_ref().is_none_or(|procedural| procedural.cost <= MAX_SHADER_PIXEL_COST);
        Call { style: traced_call.style, kernel, corner_function, procedural, instance_offset, fits_shader }
    }

    /// How many of the values that its particle carries are for the pixels. Those for the corners follow.
    pub(crate) fn carried_to_pixels(&self) -> usize {
        self.procedural.as_ref().map_or(0, |procedural| procedural.kernel.carried.len())
    }

    fn cells(&self) -> usize {
        self.style.segments.map_or(1, |segments| (segments.columns * segments.rows) as usize)
    }

    fn cost_of_corners(&self) -> usize {
        self.corner_function
            .as_ref()
            .map_or(0, |corner_function| corner_function.kernel.cost() * self.style.corner_count())
    }

    fn cost_of_pixels(&self) -> usize {
        self.procedural
            .as_ref()
            .map_or(0, |procedural| procedural.cost * PROCEDURAL_CORNERS.max(self.style.corner_count()))
    }
}

fn is_timeless(action: Action) -> bool {
    use Shared::{Forward, Hour, Origin, Remaining, Right, Target, Time, Up, WorldTime, ZonePos};
    match action {
        Action::Shared { slot, .. } => {
            let clocks = [Time, Remaining, Hour, WorldTime, Origin, Target, Forward, Up, Right, ZonePos];
            clocks.iter().all(|clock| *clock as u16 != slot)
        }
        Action::Varying(own) => {
            !matches!(own, Varying::Index | Varying::Origin(_) | Varying::Attr(_) | Varying::Pose(_))
        }
        Action::TableRead(_) | Action::Lookup(Lookup::Surface(_)) => false,
        _ => true,
    }
}

impl Trace {
    pub(crate) fn new(graph: &Graph, traced_calls: &[TracedCall]) -> Trace {
        let (mut instance_data, mut outputs) = (Vec::new(), Vec::new());
        let calls: Vec<_> = traced_calls
            .iter()
            .map(|traced_call| Arc::new(Call::new(graph, traced_call, &mut instance_data, &mut outputs)))
            .collect();
        let stages: Vec<usize> = calls.iter().map(|call| call.kernel.outputs.len()).collect();
        let whole = Kernel::new(graph, &outputs, Rate::Particle);
        let (instance_data, place_in_instance) = InstanceData::new(
            graph,
            &traced_calls.iter().flat_map(TracedCall::terms).collect::<Vec<_>>(),
            &instance_data,
        );
        let room = |call: &Arc<Call>| call.cells().max(if call.procedural.is_some() { PROCEDURAL_ROOM } else { 1 });
        Trace {
            cost: whole.cost() + calls.iter().map(|call| call.cost_of_corners() + call.cost_of_pixels()).sum::<usize>(),
            primitives: calls.iter().map(room).sum(),
            reads_pose: whole.does(|action| matches!(action, Action::Varying(Varying::Pose(_)))),
            reads_drift: graph.nodes().iter().any(|node| matches!(node.action, Action::Lookup(Lookup::Drift(_)))),
            reads_zone: graph.nodes().iter().any(|node| node.action == Action::Lookup(Lookup::Zone)),
            reads_world: graph.nodes().iter().any(|node| matches!(node.action, Action::Lookup(_))),
            reads_target: instance_data.reads(Shared::Target),
            extent: ExtentFormula::new(graph, traced_calls),
            is_timeless: graph
                .behind(traced_calls.iter().flat_map(TracedCall::terms))
                .all(|node| is_timeless(node.action)),
            reads_surfaces: graph.nodes().iter().any(|node| matches!(node.action, Action::Lookup(Lookup::Surface(_)))),
            schedule: Schedule::new(whole, &stages, place_in_instance),
            calls,
            instance_data,
            simulation: None,
        }
    }

    /// It must have been [laid out](Simulation::lay_out) for the graph that this was made of.
    pub(crate) fn with_simulation(self, simulation: Simulation) -> Trace {
        Trace { reads_pose: self.reads_pose || simulation.reads_pose(), simulation: Some(Arc::new(simulation)), ..self }
    }

    /// How many particles of the limit each of these counts as, so that the limit bounds work.
    pub(crate) fn weight(&self) -> u64 {
        let cells: usize = self.calls.iter().map(|call| call.cells()).sum();
        let cost: usize = self.calls.iter().map(|call| call.kernel.cost() + call.cost_of_corners()).sum();
        let simulated = self.simulation.as_ref().map_or(0, |simulation| simulation.weight());
        cells.div_ceil(4).max(cost.div_ceil(COST_PER_WEIGHT)).max(simulated).max(1) as u64
    }
}
