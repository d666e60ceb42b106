//! Who gets the ball, as tables that a play reads with one load.
//!
//! Shares vary from game to game. Drawing new ones for each game would mean new tables for each, so a
//! lineup has [`DAYS`] sets, spread evenly over that variation, and a game uses one.

use playout_sdk::Quantiles;

use super::NOBODY;
use super::lineup::{Lineup, Role, Worker};
use crate::game::play::Kind;

pub const DAYS: usize = 64;
/// Not caught, short, medium, long and touchdown for drop-backs; then the last four for runs.
pub const CLASSES: usize = 9;
const FIRST_RUN_CLASS: usize = 5;
/// In a table, whichever quarterback is in the game.
pub const PASSER: u8 = 0;

/// For each class of result, the slot of the player.
pub type Day = [Quantiles<u8, 256>; CLASSES];

/// The class of a play that does not score.
#[inline(always)]
pub fn class(kind: Kind, yards: i32) -> usize {
    const BY_YARDS: [[u8; 256]; 4] = {
        let (mut classes, mut place) = ([[0; 256]; 4], 0);
        while place < 256 {
            let yards = place as u8 as i8;
            classes[Kind::Run as usize][place] =
                FIRST_RUN_CLASS as u8 + (yards > 2) as u8 + (yards > 9) as u8;
            classes[Kind::Catch as usize][place] =
                (yards >= 0) as u8 + (yards > 5) as u8 + (yards > 15) as u8;
            place += 1;
        }
        classes
    };
    BY_YARDS[kind as usize & 3][usize::from(yards as u8)].into()
}

#[inline(always)]
pub fn scoring_class(is_run: bool) -> usize {
    if is_run { CLASSES - 1 } else { FIRST_RUN_CLASS - 1 }
}

/// Reads each cache line of a day's tables. Asked for together they arrive together; plays would wait for each in turn.
#[inline(always)]
pub fn warm(day: &Day) {
    let lines = day.iter().flat_map(|table| [0, 1, 2, 3].map(|quarter| table.at(quarter << 14)));
    std::hint::black_box(lines.fold(0, |all, slot| all ^ slot));
}

pub fn days(lineup: &Lineup) -> Vec<Day> {
    let (passing, rushing) = (weights(&lineup.passing), weights(&lineup.rushing));
    let table = |day: usize, class: usize| {
        let mut weighted = match class.checked_sub(FIRST_RUN_CLASS) {
            Some(class) => shares(&lineup.rushing, &rushing[day], class),
            None => shares(&lineup.passing, &passing[day], class),
        };
        if let Some(&alone) = lineup.no_receiver.get(class) {
            weighted.push((if class == 0 { NOBODY as u8 } else { PASSER }, f64::from(alone / (1.0 - alone))));
        }
        let offset = (day as f64 + 0.5) / DAYS as f64;
        Quantiles::offset(&weighted, offset)
            .or_else(|| Quantiles::new(&[(NOBODY as u8, 1.0)]))
            .expect("one weight is 1")
    };
    (0..DAYS).map(|day| std::array::from_fn(|class| table(day, class))).collect()
}

/// Each worker's share of one class of result, on a day with these weights.
fn shares<const N: usize>(role: &Role<N>, weights: &[f64], class: usize) -> Vec<(u8, f64)> {
    let claim = |(worker, weight): (&Worker, &f64)| weight * (f64::from(worker.classes[class]) + 1e-6);
    let total: f64 = role.workers.iter().zip(weights).map(claim).sum();
    role.workers.iter().zip(weights).map(|pair| (pair.0.slot, claim(pair) / total)).collect()
}

/// For each day, each worker's weight, scaled so that over all days he gets exactly his share.
fn weights<const N: usize>(role: &Role<N>) -> Vec<Vec<f64>> {
    let forms: Vec<_> = role.workers.iter().map(|worker| form(worker, role.concentration)).collect();
    let mut scales: Vec<f64> = role.workers.iter().map(|worker| worker.share.into()).collect();
    let days = |scales: &[f64]| -> Vec<Vec<f64>> {
        (0..DAYS)
            .map(|day| forms.iter().zip(scales).map(|(form, scale)| form[day] * scale).collect())
            .collect()
    };
    for _ in 0..3 {
        let mut got = vec![0.0; scales.len()];
        for (weights, class) in
            days(&scales).iter().flat_map(|weights| (0..N).map(move |class| (weights, class)))
        {
            for (got, (_, share)) in got.iter_mut().zip(shares(role, weights, class)) {
                *got += share * f64::from(role.classes[class]) / DAYS as f64;
            }
        }
        for ((scale, got), worker) in scales.iter_mut().zip(got).zip(&role.workers) {
            *scale *= f64::from(worker.share) / got;
        }
    }
    days(&scales)
}

/// A player's good and bad days, with mean near 1: the gamma variates behind a Dirichlet, by Wilson and Hilferty's cube.
fn form(worker: &Worker, concentration: f32) -> [f64; DAYS] {
    // Below this shape the cube is a poor gamma, and such a player hardly has the ball.
    let shape = f64::from(worker.share * concentration).max(0.5);
    let mut random = worker.stream.at(0, 0);
    let normals: [f64; DAYS] = std::array::from_fn(|_| random.normal());
    let mean = normals.iter().sum::<f64>() / DAYS as f64;
    let sd = (normals.iter().map(|z| (z - mean) * (z - mean)).sum::<f64>() / DAYS as f64).sqrt();
    normals.map(|z| {
        let root = (1.0 - 1.0 / (9.0 * shape) + (z - mean) / sd / (3.0 * shape.sqrt())).max(0.05);
        root * root * root
    })
}
