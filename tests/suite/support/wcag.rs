//! The general flash and red flash thresholds of WCAG 2.3.1, judged on rendered frames, pixel by pixel.

use image::RgbImage;

use super::pictures::to_linear;

/// Three flashes are six changes.
const MOST_CHANGES_IN_A_SECOND: usize = 6;

/// One pixel in one frame.
#[derive(Clone, Copy)]
struct Reading {
    value: f64,
    /// A change counts only if one of its two ends has this.
    qualifies: bool,
}

fn linear(pixel: &image::Rgb<u8>) -> [f64; 3] {
    pixel.0.map(|part| to_linear(f64::from(part) / 255.0))
}

/// A change of a tenth counts, where the darker end is below 0.8.
fn luminance([red, green, blue]: [f64; 3]) -> Reading {
    let value = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    Reading { value: value / 0.1, qualifies: value < 0.8 }
}

/// A change of 20 in (R − G − B) × 320 counts, where either end is a saturated red.
fn redness([red, green, blue]: [f64; 3]) -> Reading {
    Reading {
        value: (red - green - blue).max(0.0) * 320.0 / 20.0,
        qualifies: red > 0.0 && red >= 0.8 * (red + green + blue),
    }
}

/// The frames at which opposing changes of at least 1 are complete.
fn changes(readings: &[Reading]) -> Vec<usize> {
    let (mut low, mut high, mut rising, mut changes) = (readings[0], readings[0], None, Vec::new());
    for (frame, &now) in readings.iter().enumerate() {
        low = if now.value < low.value { now } else { low };
        high = if now.value > high.value { now } else { high };
        let counts = |from: Reading| (now.value - from.value).abs() >= 1.0 && (now.qualifies || from.qualifies);
        let (rises, falls) = (rising != Some(true) && counts(low), rising != Some(false) && counts(high));
        if rises || falls {
            (low, high, rising) = (now, now, Some(rises));
            changes.push(frame);
        }
    }
    changes
}

/// The largest share of any ten degrees of vision, which is a third of the view each way, that flashes more than three
/// times within one second. The guideline allows a quarter.
pub fn flashing_share(frames: &[RgbImage], fps: usize) -> f64 {
    let (width, height) = frames[0].dimensions();
    let changes_at = |x, y| {
        let colors: Vec<_> = frames.iter().map(|frame| linear(frame.get_pixel(x, y))).collect();
        [luminance, redness].map(|read| changes(&colors.iter().copied().map(read).collect::<Vec<_>>()))
    };
    let pixels: Vec<_> = (0..width * height).map(|at| changes_at(at % width, at / width)).collect();
    let (across, down) = (width / 3, height / 3);
    let mut most = 0;
    for start in 0..=frames.len() - fps {
        let is_over = |changes: &Vec<usize>| {
            changes.iter().filter(|frame| (start..start + fps).contains(frame)).count() > MOST_CHANGES_IN_A_SECOND
        };
        let flashing: Vec<bool> = pixels.iter().map(|kinds| kinds.iter().any(is_over)).collect();
        for corner in (0..width * height).filter(|at| at % width <= width - across && at / width <= height - down) {
            let field = (0..across * down).map(|at| corner + at % across + at / across * width);
            most = most.max(field.filter(|&at| flashing[at as usize]).count());
        }
    }
    most as f64 / f64::from(across * down)
}

#[test]
fn the_checker_tells_three_flashes_from_four_and_sees_red() {
    let share = |period: usize, colors: [[u8; 3]; 2]| {
        let frames: Vec<_> =
            (0..120).map(|frame| RgbImage::from_pixel(3, 3, colors[frame * 2 / period % 2].into())).collect();
        flashing_share(&frames, 60)
    };
    assert_eq!([share(20, [[0; 3], [255; 3]]), share(14, [[0; 3], [255; 3]])], [0.0, 1.0]);
    assert_eq!([share(6, [[255, 0, 0], [0, 112, 255]]), share(6, [[120; 3], [130; 3]])], [1.0, 0.0]);
}
