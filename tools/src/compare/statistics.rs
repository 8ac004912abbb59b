//! Statistics that assume nothing about how run times are distributed.

use statrs::statistics::{Data, Median};
use statrs::stats_tests::Alternative;
use statrs::stats_tests::mannwhitneyu::{MannWhitneyUMethod, mannwhitneyu};

/// With fewer runs, even times that do not overlap happen by chance more than once in twenty.
pub const FEWEST_RUNS: usize = 4;

const SIGNIFICANCE: f64 = 0.05;

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Some(Data::new(Vec::from_iter(values)).median()).filter(|median| !median.is_nan())
}

pub fn differ(first: &[f64], second: &[f64]) -> bool {
    let test =
        mannwhitneyu(first, second, MannWhitneyUMethod::AsymptoticInclContinuityCorrection, Alternative::TwoSided);
    test.is_ok_and(|(_, chance)| chance < SIGNIFICANCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn median_of_odd_even_and_no_values() {
        assert_eq!([median([9.0, 1.0, 2.0]), median([4.0, 1.0, 2.0, 9.0]), median([])], [Some(2.0), Some(3.0), None]);
    }

    #[test]
    fn separate_times_differ_from_the_fewest_runs_on() {
        for runs in 1..12 {
            let times = |from: usize| Vec::from_iter((from..from + runs).map(|time| time as f64));
            assert_eq!(differ(&times(0), &times(100)), runs >= FEWEST_RUNS, "{runs}");
            assert!(!differ(&times(0), &times(0)));
        }
    }

    /// The published critical value of U for two samples of five is 2.
    #[test]
    fn agrees_with_the_exact_table() {
        let slower = [10.0, 20.0, 30.0, 40.0, 50.0];
        assert!(differ(&[1.0, 2.0, 3.0, 4.0, 25.0], &slower));
        assert!(!differ(&slower, &[1.0, 2.0, 3.0, 4.0, 35.0]));
    }
}
