//! One frame as a single number. Equal numbers mean scenes that match; unequal ones prove nothing.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHasher};

use super::capture::{Category, Sink};
use crate::host::{Obj, Value};

/// Cameras past these share one draw order, which is only stricter.
const LAYERS: usize = 16;
/// Of a number's 52 bits of fraction. The other 32 tell apart less than the comparison tolerates.
const DROPPED_BITS: u32 = 20;

#[derive(Default)]
pub(super) struct Fingerprint {
    object: FxHasher,
    /// What each camera draws, in order.
    layers: [FxHasher; LAYERS],
    undrawn: FxHasher,
    readings: usize,
}

impl Fingerprint {
    pub fn value(&self) -> u64 {
        FxBuildHasher.hash_one((self.layers.each_ref().map(Hasher::finish), self.undrawn.finish()))
    }
}

/// The same for numbers that differ only by rounding, unless they lie across a step.
#[inline(always)]
fn rounded(number: f64) -> u64 {
    // Adding 1 makes the steps absolute near 0, as the tolerance is.
    let size = (number.abs() + 1.0).to_bits() - 1.0_f64.to_bits();
    let steps = (size + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
    if number < 0.0 { steps.wrapping_neg() } else { steps }
}

impl Sink for Fingerprint {
    fn clear(&mut self) {
        *self = Self { object: FxHasher::with_seed(1), ..Self::default() };
    }

    fn count(&self) -> usize {
        self.readings
    }

    #[inline(always)]
    fn note(&mut self, _: &'static str, value: &Value) {
        // No rounded number comes near these.
        const NULL: u64 = 0x5BD1_E995_9E37_79B9;
        const FALSE: u64 = 0x2545_F491_4F6C_DD1D;
        self.readings += 1;
        self.object.write_u64(match value {
            Value::Number(number) => rounded(number.get()),
            Value::Bool(flag) => FALSE + u64::from(flag.get()),
            Value::String(text) => FxBuildHasher.hash_one(text),
            Value::Null | Value::Object(_) | Value::Function(_) => NULL,
        });
    }

    fn close(&mut self, _: &Obj, category: Category, layer: usize) {
        // Not from 0, which leading zeros would leave as it is.
        let readings = std::mem::replace(&mut self.object, FxHasher::with_seed(1)).finish();
        let object = (category as usize + 1, readings);
        match category.is_drawn() {
            true => (object, layer).hash(&mut self.layers[layer.min(LAYERS - 1)]),
            false => object.hash(&mut self.undrawn),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::compare::same;
    use super::super::scene::Reading;
    use super::*;

    #[test]
    fn rounding_noise_leaves_the_fingerprint_alone() {
        assert_eq!(rounded(0.1 + 0.2), rounded(0.3));
        assert_eq!(rounded(-1e-17), rounded(0.0));
        assert_eq!(rounded(639.999_999_999_999_9), rounded(640.0));
        assert_ne!(rounded(-5.0), rounded(5.0));
        assert_ne!(rounded(f64::INFINITY), rounded(f64::NAN));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 20_000, ..Default::default()
        })]

        #[test]
        fn numbers_that_round_alike_are_within_the_tolerance(
            fraction in -1.0..1.0, exponent in -12..12, gap in -3e-9..3e-9
        ) {
            let a: f64 = fraction * 10_f64.powi(exponent);
            let b: f64 = a + gap * a.abs().max(1.0);
            let [first, second] = [a, b].map(|it| Reading { field: "x", value: it.into() });
            prop_assert!(rounded(a) != rounded(b) || same(&first, &second));
        }
    }
}
