/// The two triangles between a top left, a top right, a bottom left and a bottom right corner.
pub(crate) const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// How the corners of one primitive join up: as a grid of cells, with the corners counted row by row. With no rows,
/// each column is a triangle of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Topology {
    pub columns: u32,
    pub rows: u32,
}

impl Topology {
    pub(crate) const QUAD: Topology = Topology { columns: 1, rows: 1 };

    pub(crate) fn corners(self) -> u32 {
        if self.rows == 0 { self.columns * 3 } else { (self.columns + 1) * (self.rows + 1) }
    }
}

#[cfg(gpu)]
impl Topology {
    pub(crate) fn index_count(self) -> u32 {
        if self.rows == 0 { self.corners() } else { self.columns * self.rows * 6 }
    }

    pub(crate) fn indices(self) -> impl Iterator<Item = u32> {
        let across = self.columns + 1;
        let cells = (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| row * across + column));
        let loose = 0..if self.rows == 0 { self.corners() } else { 0 };
        cells.flat_map(move |first| QUAD_INDICES.map(|corner| first + corner % 2 + corner / 2 * across)).chain(loose)
    }
}
