//! Sorts numbers that other threads may write meanwhile, which the standard library's sorts do not allow.

use smallvec::SmallVec;

/// Up to this many are sorted in a private copy.
const MAX_COPIED: usize = 1 << 15;

/// `key` is its own inverse.
pub fn sort_by_key<T: Copy + Ord>(numbers: &mut [T], key: impl Fn(T) -> T + Copy) {
    if !numbers.is_sorted_by_key(|&number| key(number)) {
        sort_within(numbers, key, 2 * numbers.len().ilog2());
    }
}

/// Quicksort for `levels` more levels. It only swaps, so any contents leave it in bounds.
fn sort_within<T: Copy + Ord>(numbers: &mut [T], key: impl Fn(T) -> T + Copy, levels: u32) {
    if numbers.len() <= MAX_COPIED || levels == 0 {
        let mut keys = SmallVec::<[T; 128]>::from_slice(numbers);
        keys.iter_mut().for_each(|number| *number = key(*number));
        keys.sort_unstable();
        return numbers.iter_mut().zip(&keys).for_each(|(number, &sorted)| *number = key(sorted));
    }
    let mut sample: [T; 31] = std::array::from_fn(|position| key(numbers[numbers.len() / 31 * position]));
    sample.sort_unstable();
    let pivot = sample[15];
    let (lesser, rest) = partition(numbers, |number| key(number) < pivot);
    // A pivot that is in the sample twice is likely to be there many times.
    let greater = if sample[16] == pivot { partition(rest, |number| key(number) <= pivot).1 } else { rest };
    [lesser, greater].into_iter().for_each(|part| sort_within(part, key, levels - 1));
}

/// It has no branch to mispredict.
fn partition<T: Copy>(numbers: &mut [T], goes_first: impl Fn(T) -> bool) -> (&mut [T], &mut [T]) {
    let mut boundary = 0;
    for position in 0..numbers.len() {
        let is_first = goes_first(numbers[position]);
        numbers.swap(position, boundary);
        boundary += usize::from(is_first);
    }
    numbers.split_at_mut(boundary)
}

#[cfg(test)]
mod tests {
    #[test]
    fn sorts_any_length_and_spread() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..60 {
            let (length, spread) = (random.usize(..300_000) >> random.u32(..18), random.u32(..32));
            let mut numbers: Vec<i32> = (0..length).map(|_| random.i32(..) >> spread).collect();
            let mut expected = numbers.clone();
            expected.sort_by_key(|&number| !number);
            super::sort_by_key(&mut numbers, |number| !number);
            assert_eq!(numbers, expected);
        }
    }
}
