//! Ground and cover as grids of heights.

mod files;
mod sampling;

use std::sync::Arc;

use glam::{DMat2, DVec3, Mat2, Vec3Swizzles};

use crate::error::{Error, ErrorKind};
use crate::limits::Limits;
use crate::space::{Space, wide};
use crate::unique_id;

/// A grid of heights, for [`Engine::set_ground`](crate::Engine::set_ground) and
/// [`Engine::set_cover`](crate::Engine::set_cover).
///
/// Ground is interpolated between samples and carries on level past its edges. Cover takes the
/// nearest sample, so a roof's edge stays sharp, and counts only where it is above the ground.
#[derive(Clone, Debug)]
pub struct HeightField {
    samples: Arc<Samples>,
    corner: DVec3,
    steps: [DVec3; 2],
    /// Files are read into the scripts' space, whatever the host's.
    in_host_space: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Samples {
    pub size: [u32; 2],
    /// 1 where cells share their corners, and 2 where each has its own, as in a `.gat` file.
    pub stride: u32,
    pub heights: Vec<f32>,
    /// Changes whenever the row does, so that a renderer uploads only those.
    pub row_revisions: Vec<u64>,
}

impl HeightField {
    /// `heights` holds `size[0]` columns by `size[1]` rows, row by row. Sample (column, row) lies
    /// at `corner + column × column_step + row × row_step`, raised by its height. All are in the
    /// host's space, and a positive height is up, whichever way the host's axes point.
    ///
    /// # Errors
    /// If the count of heights does not match the size, or a number is not finite.
    pub fn new(
        size: [u32; 2],
        heights: Vec<f32>,
        corner: impl Into<[f32; 3]>,
        column_step: impl Into<[f32; 3]>,
        row_step: impl Into<[f32; 3]>,
    ) -> Result<HeightField, Error> {
        let samples = Arc::new(Samples::new(size, 1, heights)?);
        Ok(HeightField {
            samples,
            corner: wide(corner),
            steps: [wide(column_step), wide(row_step)],
            in_host_space: true,
        })
    }

    /// How many cells it has along a row and along a column.
    pub fn cells(&self) -> [u32; 2] {
        self.samples.cells()
    }
}

impl Samples {
    fn new(size: [u32; 2], stride: u32, heights: Vec<f32>) -> Result<Samples, Error> {
        check_heights(size, &heights)?;
        Ok(Samples { size, stride, heights, row_revisions: vec![unique_id(); size[1] as usize] })
    }

    pub(crate) fn cells(&self) -> [u32; 2] {
        self.size.map(|samples| if self.stride == 1 { (samples - 1).max(1) } else { samples / 2 })
    }

    /// The rows from the first to the last that differ from a renderer's copy, and their heights.
    #[cfg(gpu)]
    #[cfg_attr(feature = "godot", allow(dead_code))]
    pub(crate) fn changed_since(&self, known: &[u64]) -> Option<(std::ops::Range<u32>, &[f32])> {
        let is_stale = |row: &u32| known.get(*row as usize) != Some(&self.row_revisions[*row as usize]);
        let [columns, rows] = self.size;
        let changed = (0..rows).find(is_stale)?..(0..rows).rfind(is_stale)? + 1;
        let heights = &self.heights[(changed.start * columns) as usize..(changed.end * columns) as usize];
        Some((changed, heights))
    }

    #[inline(always)]
    fn at(&self, index: u32) -> f32 {
        self.heights.get(index as usize).copied().unwrap_or(0.0)
    }
}

fn check_heights([columns, rows]: [u32; 2], heights: &[f32]) -> Result<(), Error> {
    if heights.is_empty() || heights.len() as u64 != u64::from(columns) * u64::from(rows) {
        return Err(Error::invalid(format!("{} heights do not fill a grid of {columns} × {rows}", heights.len())));
    }
    match heights.iter().position(|height| !height.is_finite()) {
        Some(at) => Err(Error::invalid(format!("height number {at} is not finite"))),
        None => Ok(()),
    }
}

pub(crate) fn check_size([columns, rows]: [u32; 2], limits: &Limits) -> Result<(), Error> {
    let limit = limits.height_field_size;
    if columns.max(rows) > limit {
        let message =
            format!("a height field of {columns} × {rows} cells is over the `height_field_size` limit of {limit}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

/// A height field in the scripts' space.
#[derive(Clone)]
pub(crate) struct Surface {
    pub samples: Arc<Samples>,
    pub corner: DVec3,
    /// From metres along x and z to columns and rows.
    pub to_grid: Mat2,
    /// Metres to each unit of height.
    pub scale: f32,
}

impl Surface {
    pub(crate) fn new(field: HeightField, host: Space, limits: &Limits) -> Result<Surface, Error> {
        check_size(field.cells(), limits)?;
        let space = if field.in_host_space { host } else { Space::default() };
        let placed = || {
            let [across, along] = field.steps.map(|step| space.to_script(step.as_vec3()));
            let from_grid = DMat2::from_cols(across?.xz(), along?.xz());
            let to_grid = from_grid.determinant().is_normal().then(|| from_grid.inverse().as_mat2())?;
            Some((space.to_script(field.corner.as_vec3())?, to_grid)).filter(|_| to_grid.is_finite())
        };
        let (corner, to_grid) = placed()
            .ok_or_else(|| Error::invalid("a height field needs a finite corner and two steps that span the ground"))?;
        Ok(Surface { samples: field.samples, corner, to_grid, scale: space.units_per_metre().recip() as f32 })
    }

    /// Overwrites a block of samples.
    pub(crate) fn patch(&mut self, start: [u32; 2], size: [u32; 2], heights: &[f32]) -> Result<(), Error> {
        check_heights(size, heights)?;
        let whole = self.samples.size;
        if (0..2).any(|axis| start[axis].saturating_add(size[axis]) > whole[axis]) {
            return Err(Error::invalid(format!("the patch reaches outside the {} × {} samples", whole[0], whole[1])));
        }
        let samples = Arc::make_mut(&mut self.samples);
        for (row, patch) in (start[1] as usize..).zip(heights.chunks(size[0] as usize)) {
            samples.heights[row * whole[0] as usize + start[0] as usize..][..patch.len()].copy_from_slice(patch);
            samples.row_revisions[row] = unique_id();
        }
        Ok(())
    }
}
