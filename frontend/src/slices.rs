//! Where a tall picture is cut, so that its text is still readable once each part is scaled.

use std::ops::Range;

/// A part of this height is not scaled down.
const SLICE_HEIGHT: u32 = 2000;

/// More than a line of text, so that each line is whole in some slice.
const OVERLAP: u32 = 60;

/// The rows of each slice, from the top down, and `most` of them at most.
pub fn rows(width: u32, height: u32, most: u32) -> Vec<Range<u32>> {
    // A phone's screen or a page loses little by being scaled whole.
    let is_tall = height > SLICE_HEIGHT * 3 / 2 && height / 2 > width;
    let wanted = height.saturating_sub(OVERLAP).div_ceil(SLICE_HEIGHT.max(width) - OVERLAP);
    let count = if is_tall { wanted.min(most).max(1) } else { 1 };
    let step = height.saturating_sub(OVERLAP).div_ceil(count);
    (0..count).map(|at| at * step..height.min((at + 1) * step + OVERLAP)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_cover_a_picture_and_overlap() {
        for (width, height, most, count) in [
            (1400, 9000, 10, 5),
            (1400, 9000, 2, 2),
            (2800, 18_000, 10, 7),
            (1170, 2532, 10, 1),
            (3000, 4000, 10, 1),
            (9000, 1, 10, 1),
        ] {
            let rows = rows(width, height, most);
            assert_eq!((rows.len(), rows[0].start, rows[count - 1].end), (count, 0, height));
            assert!(rows.windows(2).all(|pair| pair[0].end == pair[1].start + OVERLAP));
        }
    }
}
