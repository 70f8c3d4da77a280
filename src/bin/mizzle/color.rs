use glam::Vec3;

/// An sRGB colour from `0xrrggbb`.
pub fn hex(rgb: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| f32::from((rgb >> shift) as u8) / 255.0))
}
