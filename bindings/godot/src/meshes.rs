//! The triangles of a `MeshInstance3D`, a CSG shape or a `GridMap`.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, CsgShape3D, GridMap, Mesh, MeshInstance3D};
use godot::prelude::*;
use mizzle::{Error, Triangles};

/// Each with its place within the node.
pub fn of(node: &Gd<Node3D>) -> Vec<(Transform3D, Gd<Mesh>)> {
    let pairs = match (node.clone().try_cast::<CsgShape3D>(), node.clone().try_cast::<GridMap>()) {
        (Ok(shape), _) => shape.get_meshes(),
        (_, Ok(grid)) => grid.get_meshes(),
        _ => {
            let mesh = node.clone().try_cast::<MeshInstance3D>().ok().and_then(|instance| instance.get_mesh());
            return mesh.map(|mesh| (Transform3D::IDENTITY, mesh)).into_iter().collect();
        }
    };
    let pair = |place: usize| Some((pairs.get(place)?.try_to().ok()?, pairs.get(place + 1)?.try_to().ok()?));
    (0..pairs.len()).step_by(2).filter_map(pair).collect()
}

/// In the node's own space. `None` if it has none.
pub fn triangles_of(node: &Gd<Node3D>) -> Option<Result<Triangles, Error>> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (within, mesh) in of(node) {
        for arrays in surfaces_of(&mesh) {
            let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
            let corners: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
            let mut own: PackedInt32Array = array(ArrayType::INDEX).try_to().unwrap_or_default();
            if own.is_empty() {
                own = (0..corners.len() as i32).collect();
            }
            // Godot's front faces are clockwise, and mizzle's anticlockwise.
            let turned = own.as_slice().as_chunks().0.iter().flat_map(|&[a, b, c]| [a, c, b]);
            indices.extend(turned.map(|index| (index as u32).saturating_add(vertices.len() as u32)));
            vertices.extend(corners.as_slice().iter().map(|corner| (within * *corner).to_array()));
        }
    }
    (!indices.is_empty()).then(|| Triangles::new(vertices, indices))
}

/// The arrays of those that are made of triangles.
fn surfaces_of(mesh: &Gd<Mesh>) -> impl Iterator<Item = VarArray> {
    let array_mesh = mesh.clone().try_cast::<ArrayMesh>().ok();
    let is_triangles = move |surface: &i32| {
        array_mesh.as_ref().is_none_or(|own| own.surface_get_primitive_type(*surface) == PrimitiveType::TRIANGLES)
    };
    (0..mesh.get_surface_count()).filter(is_triangles).map(|surface| mesh.surface_get_arrays(surface))
}
