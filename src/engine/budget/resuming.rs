//! Spreads over several frames the work of simulating again the particles that come back into view.

/// Steps that a frame may simulate for one effect.
const STEPS: f64 = 128.0;
/// Those that are at least this share of the largest that waited in the last frame go first.
const NEARLY: f64 = 0.9;

#[derive(Default)]
pub(crate) struct ResumeBudget {
    steps_left: f64,
    /// On the screen, in the last frame and in this.
    largest_waiting: [f64; 2],
}

impl ResumeBudget {
    pub(crate) fn begin_frame(&mut self) {
        *self = ResumeBudget { steps_left: STEPS, largest_waiting: [self.largest_waiting[1], 0.0] };
    }

    /// Whether an emitter of this size on the screen may take so many steps now.
    pub(crate) fn admit(&mut self, size: f64, steps: f64) -> bool {
        let is_admitted = steps <= 1.0 || (self.steps_left > 0.0 && size >= self.largest_waiting[0] * NEARLY);
        match is_admitted {
            true => self.steps_left -= steps,
            false => self.largest_waiting[1] = self.largest_waiting[1].max(size),
        }
        is_admitted
    }
}
