//! What a run or a drop-back comes to, and the distributions that it is drawn from.

use playout_sdk::Quantiles;

use super::play::Kind;

/// How many equally likely places a distribution has.
const PLACES: usize = 1024;
const WORD: usize = u64::BITS as usize;

/// What a run or a drop-back comes to, before the goal lines are allowed for. It is one word, and so one load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gain(u16);

impl Gain {
    const BALL_LOST: u16 = 4;

    pub fn new(kind: Kind, yards: i8, is_turnover: bool) -> Self {
        Self(u16::from_le_bytes([kind as u8, yards as u8]) | (u16::from(is_turnover) * Self::BALL_LOST))
    }

    /// A catch may turn out to be a scramble. That does not change the game, so the scorer decides.
    #[inline(always)]
    pub fn kind(self) -> Kind {
        Kind::of_scrimmage(self.0 as u8)
    }

    #[inline(always)]
    pub fn yards(self) -> i8 {
        (self.0 >> 8) as i8
    }

    #[inline(always)]
    pub fn is_turnover(self) -> bool {
        self.0 & Self::BALL_LOST != 0
    }

    pub fn is_interception(self) -> bool {
        self.is_turnover() && self.kind() == Kind::Incomplete
    }
}

/// Quantiles from worst to best for the offence, with each run of equal gains held once.
///
/// A down reads one of a hundred of these. Written out place by place, they would not stay in the cache.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Gains {
    /// A bit for each place, which is set if the next place has another gain.
    steps: [u64; PLACES / WORD],
    /// For each word of `steps`, how many bits are set up to its end.
    steps_through: [u8; PLACES / WORD],
    gains: [Gain; 256],
}

impl Gains {
    pub fn new(quantiles: &Quantiles<Gain, PLACES>) -> Self {
        let mut packed = Self { steps: [0; _], steps_through: [0; _], gains: [quantiles.at(0); _] };
        let mut count = 0_u8;
        for place in 0..PLACES {
            let gain = quantiles.at(((place << u16::BITS) / PLACES) as u16);
            if gain != packed.gains[usize::from(count)] {
                count = count.checked_add(1).expect("a distribution has at most 256 gains");
                packed.gains[usize::from(count)] = gain;
                packed.steps[(place - 1) / WORD] |= 1 << ((place - 1) % WORD);
                packed.steps_through[(place - 1) / WORD] = count;
            }
            packed.steps_through[place / WORD] = count;
        }
        packed
    }

    /// The gain at a rank, where 0 is the worst and 65,535 the best.
    #[inline(always)]
    pub fn at(&self, rank: u16) -> Gain {
        let place = (usize::from(rank) * PLACES) >> u16::BITS;
        let steps_after = (self.steps[place / WORD] >> (place % WORD)).count_ones() as u8;
        self.gains[usize::from(self.steps_through[place / WORD] - steps_after)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rank_has_the_gain_of_the_plain_quantiles() {
        let uneven: Vec<f64> = (0..120).map(|index| f64::from(index * index % 17)).collect();
        for weights in [&[1.0][..], &[64.0, 1.0, 63.0, 895.0, 1.0], &uneven] {
            let gains = (-20..).map(|yards| Gain::new(Kind::Run, yards, false));
            let quantiles = Quantiles::new(&Vec::from_iter(gains.zip(weights.iter().copied()))).unwrap();
            let packed = Gains::new(&quantiles);
            assert!((0..=u16::MAX).all(|rank| packed.at(rank) == quantiles.at(rank)));
        }
    }
}
