//! Switches. Comparisons that the profile has put in order beat an indirect jump, until there are too many of them.

use super::Lowering;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_frontend::Switch;

/// A jump table costs as much as this many comparisons.
const TABLE_COST: f32 = 3.6;
/// Beyond this many ranges, no search is worked out.
const MAX_RANGES: usize = 256;

/// The keys from `first` up to the next range's, which all go one way.
#[derive(Clone, Copy)]
struct KeyRange {
    first: i32,
    way: usize,
    weight: f32,
}

/// Where the weight on both sides is most even.
fn middle(ranges: &[KeyRange]) -> usize {
    let total: f32 = ranges.iter().map(|range| range.weight).sum();
    let before = ranges.iter().scan(0.0, |sum, range| Some(std::mem::replace(sum, *sum + range.weight)));
    let imbalances = before.map(|before: f32| (2.0 * before - total).abs()).enumerate().skip(1);
    imbalances.min_by(|first, second| first.1.total_cmp(&second.1)).map_or(1, |(position, _)| position)
}

fn weight(ranges: &[KeyRange]) -> f32 {
    ranges.iter().map(|range| range.weight).sum()
}

/// The position of a single key that is worth its own test, since most runs have it.
fn dominant(ranges: &[KeyRange]) -> Option<usize> {
    let half = weight(ranges) / 2.0;
    let is_dominant = |pair: &[KeyRange]| pair[0].weight > half && pair[0].first + 1 == pair[1].first;
    ranges.windows(2).position(is_dominant).filter(|_| ranges.len() > 2)
}

/// What is left once the key at `position` has been ruled out.
fn without(ranges: &[KeyRange], position: usize) -> Vec<KeyRange> {
    let mut rest = [&ranges[..position], &ranges[position + 1..]].concat();
    join_neighbours(&mut rest);
    rest
}

fn join_neighbours(ranges: &mut Vec<KeyRange>) {
    ranges.dedup_by(|later, earlier| {
        earlier.weight += if later.way == earlier.way { later.weight } else { 0.0 };
        later.way == earlier.way
    });
}

/// The weight of all comparisons that a search makes.
fn search_cost(ranges: &[KeyRange]) -> f32 {
    match dominant(ranges) {
        _ if ranges.len() == 1 => 0.0,
        Some(position) => weight(ranges) + search_cost(&without(ranges, position)),
        None => weight(ranges) + <[_; 2]>::from(ranges.split_at(middle(ranges))).map(search_cost).iter().sum::<f32>(),
    }
}

impl Lowering<'_> {
    /// `cases` are sorted keys with their ways. The last of `targets` is the default.
    pub(super) fn switch(&mut self, key: clif::Value, cases: &[(i32, u32)], targets: &[clif::Block]) {
        let ranges = self.key_ranges(cases, targets.len() - 1);
        if ranges.len() <= MAX_RANGES && search_cost(&ranges) <= weight(&ranges) * TABLE_COST {
            return self.search(key, &ranges, targets);
        }
        let mut switch = Switch::new();
        cases.iter().for_each(|&(case, way)| switch.set_entry((case as u32).into(), targets[way as usize]));
        switch.emit(&mut self.builder, key, targets[targets.len() - 1]);
    }

    fn key_ranges(&self, cases: &[(i32, u32)], default: usize) -> Vec<KeyRange> {
        let range = |first, way| KeyRange { first, way, weight: 0.0 };
        let mut ranges = vec![range(i32::MIN, default)];
        for &(case, way) in cases {
            ranges.pop_if(|last| last.first == case);
            ranges.push(range(case, way as usize));
            ranges.extend(case.checked_add(1).map(|next| range(next, default)));
        }
        join_neighbours(&mut ranges);
        let mut counts = vec![0.0; default + 1];
        ranges.iter().for_each(|range| counts[range.way] += 1.0);
        let (successors, all) = (&self.graph[self.block].successors, self.graph[self.block].frequency.max(1e-9));
        // Every range weighs something, so that the rare ones make a balanced tree too.
        for range in &mut ranges {
            range.weight = self.graph[successors[range.way]].frequency / all / counts[range.way] + 1e-4;
        }
        ranges
    }

    fn search(&mut self, key: clif::Value, ranges: &[KeyRange], targets: &[clif::Block]) {
        let (condition, bound, sides) = match dominant(ranges) {
            _ if ranges.len() == 1 => return self.jump(targets[ranges[0].way], &[]),
            Some(position) => (IntCC::Equal, position, [vec![ranges[position]], without(ranges, position)]),
            None => {
                let (below, rest) = ranges.split_at(middle(ranges));
                (IntCC::SignedLessThan, below.len(), [below.to_vec(), rest.to_vec()])
            }
        };
        let blocks =
            sides.each_ref().map(|side| if let [only] = side[..] { targets[only.way] } else { self.join_block([]) });
        // Cranelift lays out a branch's second target right after it.
        let is_likely = weight(&sides[0]) > weight(&sides[1]);
        let condition = if is_likely { clif::condcodes::CondCode::complement(condition) } else { condition };
        let holds = self.builder.ins().icmp_imm_s(condition, key, i64::from(ranges[bound].first));
        self.builder.ins().brif(holds, blocks[usize::from(is_likely)], &[], blocks[usize::from(!is_likely)], &[]);
        for (side, block) in sides.iter().zip(blocks).filter(|(side, _)| side.len() > 1) {
            self.builder.switch_to_block(block);
            self.search(key, side, targets);
        }
    }
}
