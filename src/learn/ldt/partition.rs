//! Label semantics (section 2.2.1): focal elements over a domain, and the mass that a value gives each.
//!
//! Labels overlap by half, so the focal elements run `{L1}`, `{L1, L2}`, `{L2}` and so on, and their
//! masses are triangles that sum to 1 everywhere (Fig. 3). A partition is stored as their peaks.

/// The focal elements of one attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    peaks: Vec<f64>,
    period: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PartitionError {
    #[error("a partition needs from 2 to {} peaks", Partition::MAX_ELEMENTS)]
    Count,
    #[error("peaks must be ordinary numbers in rising order")]
    Order,
    #[error("the period must be longer than the span of the peaks")]
    Period,
}

/// A mass assignment (equations 9 to 11): at most two focal elements have any mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
// Induction keeps one for every value of every example, so padding would be a third of its memory.
#[repr(C, packed(2))]
pub struct Masses {
    lower: u8,
    upper: u8,
    upper_mass: f64,
}

impl Masses {
    /// The two focal elements either side of the value, with their masses. One mass may be zero.
    pub fn pair(self) -> [(usize, f64); 2] {
        [(self.lower.into(), 1.0 - self.upper_mass), (self.upper.into(), self.upper_mass)]
    }

    /// The mass of one focal element.
    pub fn of(self, element: usize) -> f64 {
        self.pair().iter().filter(|(other, _)| *other == element).map(|(_, mass)| mass).sum()
    }

    /// The appropriateness of a label (equation 3): the mass of the focal elements that contain it.
    pub fn appropriateness(self, label: usize) -> f64 {
        let containing = (2 * label).saturating_sub(1)..=2 * label + 1;
        containing.map(|element| self.of(element)).sum()
    }
}

impl Partition {
    /// The most focal elements that an attribute may have.
    pub const MAX_ELEMENTS: usize = 64;

    /// Focal elements with these peaks. With a `period` the domain is circular (section 4.1), and the
    /// last element overlaps the first.
    pub fn new(peaks: Vec<f64>, period: Option<f64>) -> Result<Self, PartitionError> {
        if !(2..=Self::MAX_ELEMENTS).contains(&peaks.len()) {
            return Err(PartitionError::Count);
        }
        if !peaks.iter().all(|peak| peak.abs() < 1e12) || !peaks.is_sorted_by(|a, b| a < b) {
            return Err(PartitionError::Order);
        }
        let span = peaks[peaks.len() - 1] - peaks[0];
        if period.is_some_and(|period| !(period.is_finite() && period > span)) {
            return Err(PartitionError::Period);
        }
        Ok(Self { peaks, period })
    }

    /// `count` evenly spaced focal elements from `low` to `high`.
    pub fn linear(low: f64, high: f64, count: usize) -> Result<Self, PartitionError> {
        let peak = |i| low + (high - low) * i as f64 / (count as f64 - 1.0);
        Self::new(short_peaks(count, peak), None)
    }

    /// `count` evenly spaced focal elements round a circle, one of them at zero.
    pub fn circular(period: f64, count: usize) -> Result<Self, PartitionError> {
        let peak = |i| period * (i as f64 - (count.saturating_sub(1) / 2) as f64) / count as f64;
        Self::new(short_peaks(count, peak), Some(period))
    }

    /// The value at which each focal element has all the mass.
    pub fn peaks(&self) -> &[f64] {
        &self.peaks
    }

    /// The length of a circular domain.
    pub fn period(&self) -> Option<f64> {
        self.period
    }

    /// The mass assignment of a value. Past the ends of a linear domain it is that of the end.
    pub fn masses(&self, value: f64) -> Masses {
        let last = self.peaks.len() - 1;
        let (low, high) = (self.peaks[0], self.peaks[last]);
        let value = match self.period {
            Some(period) if value < low || value > high => {
                let wrapped = low + (value - low).rem_euclid(period);
                if wrapped > high {
                    let upper_mass = (wrapped - high) / (low + period - high);
                    return Masses { lower: last as u8, upper: 0, upper_mass };
                }
                wrapped
            }
            _ => value,
        };
        // `max` and `min`, unlike `clamp`, also turn NaN into a number.
        let value = value.max(low).min(high);
        let lower = self.peaks[1..last].iter().filter(|&&peak| peak <= value).count();
        let upper_mass = (value - self.peaks[lower]) / (self.peaks[lower + 1] - self.peaks[lower]);
        Masses { lower: lower as u8, upper: lower as u8 + 1, upper_mass }
    }

    /// E(x | F) for each focal element of a linear domain (equation 27): its triangle's centroid.
    pub fn centroids(&self) -> Vec<f64> {
        let peak = |i: usize| self.peaks[i.min(self.peaks.len() - 1)];
        (0..self.peaks.len())
            .map(|i| to_thousandths((peak(i.saturating_sub(1)) + peak(i) + peak(i + 1)) / 3.0))
            .collect()
    }
}

/// Rounded peaks. A count beyond the limit is cut to one that is still refused.
fn short_peaks(count: usize, peak: impl Fn(usize) -> f64) -> Vec<f64> {
    (0..count.min(Partition::MAX_ELEMENTS + 1)).map(peak).map(to_thousandths).collect()
}

/// Keeps the numbers in a tree file short.
fn to_thousandths(value: f64) -> f64 {
    crate::world::rounded(value, 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forty_is_very_close_by_a_fifth_and_close_by_four_fifths() {
        // Equations 13 and 14: Very Close is {Nearby} and Close is {Nearby, Distant}.
        let masses = Partition::linear(0.0, 200.0, 5).unwrap().masses(40.0);
        assert!((masses.of(0) - 0.2).abs() < 1e-12 && (masses.of(1) - 0.8).abs() < 1e-12);
        assert_eq!([0, 1, 2].map(|label| masses.appropriateness(label)), [1.0, 0.8, 0.0]);
    }

    #[test]
    fn a_target_125_km_away_is_between_six_and_seven_minutes_away() {
        // Fig. 14, whose domain is given only as about 6 to 350 km.
        let partition = Partition::linear(6.0, 350.0, 17).unwrap();
        let [six, seven] = partition.masses(125.0).pair();
        let minutes = |element: usize| (partition.peaks()[element] / 18.0).floor();
        assert_eq!((minutes(six.0), minutes(seven.0)), (6.0, 7.0));
        assert!((six.1 - 0.4).abs() < 0.07 && (seven.1 - 0.6).abs() < 0.07);
    }

    #[test]
    fn bearings_either_side_of_the_tail_share_a_focal_element() {
        let clock = Partition::circular(360.0, 12).unwrap();
        assert_eq!(clock.peaks()[11], 180.0);
        for degrees in [174.0, -174.0, 186.0, -186.0, 534.0] {
            assert!((clock.masses(degrees).of(11) - 0.8).abs() < 1e-12, "{degrees}");
        }
    }

    #[test]
    fn values_past_the_domain_take_its_ends() {
        let partition = Partition::linear(0.0, 6.0, 3).unwrap();
        assert_eq!(partition.masses(-5.0).of(0), 1.0);
        assert_eq!(partition.masses(f64::INFINITY).of(2), 1.0);
        assert_eq!(partition.centroids(), [1.0, 3.0, 5.0]);
    }
}
