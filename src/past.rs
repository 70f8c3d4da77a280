//! How an instance has stood lately, for `fx.past`.

use std::collections::VecDeque;

use glam::DVec3;

/// Seconds.
pub(crate) const MAX_AGO: f64 = 2.0;
/// Formulas read a table of so many spans, which grow with the square of their number, since trails are mostly short.
pub(crate) const PAST_SPANS: usize = 128;
/// The numbers in one knot of that table, and in all.
pub(crate) const KNOT_LEN: usize = 12;
pub(crate) const PAST_LEN: usize = (PAST_SPANS + 1) * KNOT_LEN;
/// Seconds between the marks that are kept.
const MIN_GAP: f64 = 1.0 / 250.0;

/// The origin, the target, forward and up.
pub(crate) type Pose = [DVec3; 4];

/// What the host set at each update, with its time, from the oldest.
#[derive(Clone, Default)]
pub(crate) struct Past(VecDeque<(f64, Pose)>);

impl Past {
    pub(crate) fn forget(&mut self) {
        self.0.clear();
    }

    pub(crate) fn record(&mut self, time: f64, pose: Pose) {
        let marks = &mut self.0;
        while marks.pop_back_if(|last| last.0 >= time).is_some() {}
        if marks.len() >= 2 && marks[marks.len() - 1].0 - marks[marks.len() - 2].0 < MIN_GAP {
            marks.pop_back();
        }
        // The ticks of this update look back from as early as the mark before.
        let oldest = marks.back().map_or(time, |last| last.0) - MAX_AGO;
        while marks.get(2).is_some_and(|third| third.0 < oldest) {
            marks.pop_front();
        }
        marks.push_back((time, pose));
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        for (_, [origin, target, ..]) in &mut self.0 {
            *origin += by;
            *target += by;
        }
    }

    /// `None` if nothing has been recorded.
    pub(crate) fn at(&self, time: f64) -> Option<Pose> {
        let next = self.0.partition_point(|mark| mark.0 <= time);
        if next == 0 || next == self.0.len() {
            return self.0.get(next.saturating_sub(1)).map(|mark| mark.1);
        }
        let ((start, from), (end, to)) = (self.0[next - 1], self.0[next]);
        let (span, t) = (end - start, (time - start) / (end - start));
        let [origin, target, forward, up] = [0, 1, 2, 3].map(|part| {
            let step = to[part] - from[part];
            // What stood still must not sway with the marks around it.
            if step == DVec3::ZERO {
                return from[part];
            }
            let [leaving, arriving] = [next - 1, next].map(|mark| self.speed(mark, part) * span - step);
            from[part] + step * t + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
        });
        Some([origin, target, forward.normalize_or(to[2]), up.normalize_or(to[3])])
    }

    /// Along the parabola through a mark and the two nearest to it. There must be two marks at least.
    fn speed(&self, mark: usize, part: usize) -> DVec3 {
        let first = mark.saturating_sub(1).min(self.0.len().saturating_sub(3));
        let slope = |a: &(f64, Pose), b: &(f64, Pose)| (b.1[part] - a.1[part]) / (b.0 - a.0);
        let (a, b) = (&self.0[first], &self.0[first + 1]);
        let Some(c) = self.0.get(first + 2) else { return slope(a, b) };
        let bow = (slope(b, c) - slope(a, b)) / (c.0 - a.0);
        slope(a, b) + bow * (2.0 * self.0[mark].0 - a.0 - b.0)
    }

    /// `present` is the first knot, since the host may have moved the instance after its last update.
    pub(crate) fn write_table(&self, now: f64, present: Pose, table: &mut [f32]) {
        for (knot, out) in table.chunks_mut(KNOT_LEN).enumerate() {
            let ago = MAX_AGO * (knot as f64 / PAST_SPANS as f64).powi(2);
            let pose = if knot == 0 { present } else { self.at(now - ago).unwrap_or(present) };
            out.copy_from_slice(pose.map(|part| part.as_vec3().to_array()).as_flattened());
        }
    }
}
