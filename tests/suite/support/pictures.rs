//! Reading and comparing pictures.

use image::{GenericImageView, RgbImage};

/// Pixels along a side of the squares that are compared one by one.
const TILE: u32 = 16;
/// One square may differ by this many times the share that the whole picture may.
const TILE_LENIENCE: f64 = 8.0;
/// Levels by which a square may differ besides: an edge that falls the other way across a bright pixel.
const TILE_SLACK: f64 = 400.0;
/// Levels by which even the faintest pictures may differ.
const SLACK: f64 = 64.0;
/// A real GPU snaps edges and filters textures in its own way, so its pictures may differ this many times as much.
const REAL_GPU_LENIENCE: f64 = 3.0;

pub fn to_linear(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

pub fn centre(picture: &RgbImage) -> [u8; 3] {
    picture.get_pixel(picture.width() / 2, picture.height() / 2).0
}

/// How many pixels differ from black.
pub fn lit_pixels(picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0.iter().any(|&part| part > 8)).count()
}

#[track_caller]
pub fn assert_color(found: [u8; 3], wanted: [u8; 3]) {
    assert!((0..3).all(|part| found[part].abs_diff(wanted[part]) <= 2), "{found:?} is not {wanted:?}");
}

/// The sum of the brighter picture's values, and that of the differences less one level each for rounding.
fn ink_and_difference(a: &RgbImage, b: &RgbImage) -> (f64, f64) {
    let ink = |picture: &RgbImage| picture.iter().map(|&part| f64::from(part)).sum::<f64>();
    let difference = a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b).saturating_sub(1))).sum();
    (ink(a).max(ink(b)), difference)
}

/// How two pictures differ by more than `share` of what they show, as a whole or in one square.
pub fn unlikeness(a: &RgbImage, b: &RgbImage, share: f64) -> Option<String> {
    if a.dimensions() != b.dimensions() {
        return Some("their sizes differ".into());
    }
    let share = if super::screen::wants_real_gpu() { share * REAL_GPU_LENIENCE } else { share };
    let (ink, difference) = ink_and_difference(a, b);
    if difference > (ink * share).max(SLACK) {
        return Some(format!("they differ by {:.4} of {ink}", difference / ink));
    }
    for y in (0..a.height()).step_by(TILE as usize) {
        for x in (0..a.width()).step_by(TILE as usize) {
            let cut = |whole: &RgbImage| whole.view(x, y, TILE.min(a.width() - x), TILE.min(a.height() - y)).to_image();
            let (ink, difference) = ink_and_difference(&cut(a), &cut(b));
            if difference > ink * share * TILE_LENIENCE + TILE_SLACK {
                return Some(format!("at ({x}, {y}) they differ by {:.4} of {ink}", difference / ink));
            }
        }
    }
    None
}

/// Saves both pictures and their difference, four times as bright. Returns where.
pub fn save_comparison(name: &str, a: &RgbImage, b: &RgbImage) -> String {
    let stem = format!("{}/{}", env!("CARGO_TARGET_TMPDIR"), name.replace(|c: char| !c.is_alphanumeric(), "_"));
    let mut difference = a.clone();
    difference.iter_mut().zip(b.iter()).for_each(|(a, b)| *a = a.abs_diff(*b).saturating_mul(4));
    for (part, picture) in [("a", a), ("b", b), ("difference", &difference)] {
        picture.save(format!("{stem}.{part}.png")).unwrap();
    }
    format!("{stem}.*.png")
}

/// The pictures must show something over their black, and be alike to within `share` of it.
#[track_caller]
pub fn assert_alike(name: &str, a: &RgbImage, b: &RgbImage, share: f64) {
    assert!(a.iter().any(|&part| part > 0), "{name}: nothing is drawn");
    if let Some(why) = unlikeness(a, b, share) {
        panic!("{name}: {why}; see {}", save_comparison(name, a, b));
    }
}

#[test]
fn a_faint_patch_that_goes_missing_beside_a_bright_one_is_noticed() {
    let bright = RgbImage::from_fn(128, 64, |x, _| [if x < 64 { 255 } else { 0 }; 3].into());
    let mut both = bright.clone();
    (100..110).for_each(|x| (20..30).for_each(|y| both.put_pixel(x, y, [12; 3].into())));
    assert!(unlikeness(&both, &bright, 0.05).is_some() && unlikeness(&both, &both, 0.0).is_none());
}
