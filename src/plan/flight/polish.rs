//! Making the most of some strides, by iterative LQR. It moves them only a little, so it keeps to
//! the sides that they were found on.

use glam::{DMat3, DMat4, DVec3, DVec4, Vec4Swizzles};

use super::passage::{Passage, State};
use super::stride::{Fault, Stride};
use crate::world::{radians_between, right};

/// The shares of a step that are tried, in turn.
const STEP_SHARES: [f64; 4] = [1.0, 0.45, 0.15, 0.04];

/// Strides end to end, and how each turn should change when its start is moved.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub strides: Vec<Stride>,
    gains: Vec<(f64, DVec3)>,
}

impl Draft {
    pub fn fault(&self) -> Option<Fault> {
        self.strides.iter().find_map(|stride| stride.fault)
    }

    pub fn sum(&self, of: impl Fn(&Stride) -> f64) -> f64 {
        self.strides.iter().map(of).sum()
    }

    pub fn remove_first(&mut self) -> Stride {
        self.gains.drain(..self.gains.len().min(1));
        self.strides.remove(0)
    }
}

impl Passage<'_> {
    /// Adds the strides of some turns, from the draft's end or, if it is empty, from a state.
    pub fn extend(&self, draft: &mut Draft, from: &State, turns: &[f64]) {
        for &turn in turns {
            let stride = self.stride(draft.strides.last().map_or(from, |last| &last.to), turn);
            draft.strides.push(stride);
        }
    }

    /// The sum of something over a draft that begins at a state, and the distance still to go.
    pub fn total_km(&self, from: &State, draft: &Draft, of: impl Fn(&Stride) -> f64) -> f64 {
        draft.sum(of) + self.to_go_km(draft.strides.last().map_or(from, |last| &last.to))
    }

    /// Improves a draft until a step would gain less than a distance. One with no fault gets none.
    pub fn polish(&self, draft: &mut Draft, least_gain_km: f64, steps: usize) {
        let Some(from) = draft.strides.first().map(|first| first.from) else { return };
        let merit = |draft: &Draft| match draft
            .strides
            .iter()
            .any(|it| matches!(it.fault, Some(Fault::Crosses(_) | Fault::ClosedSide(_))))
        {
            true => f64::INFINITY,
            false => self.total_km(&from, draft, |stride| stride.merit_km),
        };
        let (mut merit_km, mut faultless) = (merit(draft), None);
        for step in 0.. {
            if self.find_gains(draft) < least_gain_km || step == steps {
                break;
            }
            let tries = STEP_SHARES.into_iter().map(|share| self.follow(draft, 0, &from, share));
            let Some((km, next)) = tries.map(|it| (merit(&it), it)).find(|(km, _)| *km < merit_km)
            else {
                break;
            };
            let last = std::mem::replace(draft, next);
            faultless = if last.fault().is_none() { Some(last) } else { faultless };
            if std::mem::replace(&mut merit_km, km) - km < least_gain_km / 4.0 && step > 1 {
                self.find_gains(draft);
                break;
            }
        }
        if let Some(last) = faultless.filter(|_| draft.fault().is_some()) {
            *draft = last;
        }
    }

    /// Flies a draft's strides again from one on, starting at another state and steering back to them,
    /// with a share of the step that its gains call for.
    pub fn follow(&self, draft: &Draft, first: usize, from: &State, share: f64) -> Draft {
        let (limit, mut state) = (self.terrain.scale.max_turn, *from);
        let mut strides = Vec::with_capacity(draft.strides.len() + 1);
        let old = draft.strides.iter().zip(&draft.gains).skip(first).map(Some);
        let must_arrive = draft.strides.last().is_some_and(|last| self.is_done(&last.to));
        for old in old.chain(must_arrive.then_some(None)) {
            if self.is_done(&state) {
                break;
            }
            let turn = old.map_or_else(
                || self.steer(&state),
                |(old, &(step, gain))| {
                    let off = (state.position - old.from.position)
                        .extend(radians_between(state.nose, old.from.nose));
                    old.turn + share * step + gain.dot(off)
                },
            );
            strides.push(self.stride(&state, turn.clamp(-limit, limit)));
            state = strides[strides.len() - 1].to;
        }
        let gains = draft.gains.iter().skip(first).copied().chain([(0.0, DVec3::ZERO)]);
        Draft { gains: gains.take(strides.len()).collect(), strides }
    }

    /// The backward pass. Gives the gain in merit that a whole step should bring.
    fn find_gains(&self, Draft { strides, gains }: &mut Draft) -> f64 {
        let scale = &self.terrain.scale;
        let (mut slope, mut curvature, mut gain_km) = (DVec3::ZERO, DMat3::ZERO, 0.0);
        if let Some((end, lead)) = strides.last().and_then(|it| Some((it.to, self.lead(&it.to)?))) {
            let (bearing, across) =
                (end.bearing(lead.direction), right(lead.direction).extend(0.0));
            slope = (-lead.direction)
                .extend(-scale.radius_km * (1.0 - bearing.cos()) * bearing.signum());
            curvature = outer(across, across) / lead.km.max(scale.stride_km)
                + outer(DVec3::Z, DVec3::Z) * scale.radius_km * bearing.sin().abs().max(0.2);
        }
        gains.resize(strides.len(), Default::default());
        for (stride, gains) in strides.iter().zip(gains).rev() {
            let (heading, turn) = stride.levers(stride.sweep.to);
            let moves = DMat4::from_cols(
                DVec4::X,
                DVec4::Y,
                heading.extend(1.0).extend(0.0),
                turn.extend(1.0).extend(0.0),
            );
            let q = stride.slope + moves.transpose() * slope.extend(0.0);
            let mut qq = stride.curvature + moves.transpose() * DMat4::from_mat3(curvature) * moves;
            // The path is a string under tension: any bend in it loses ground.
            let pull = slope.truncate().midpoint(q.xy());
            let tension = pull
                .dot(stride.sweep.to - stride.sweep.from)
                .abs()
                .max(0.3 * stride.sweep.length_km)
                .max(stride.sweep.length_km * f64::from(self.is_done(&stride.to)));
            qq.z_axis += DVec4::new(0.0, 0.0, 1.0, 0.5) * tension;
            qq.w_axis += DVec4::new(0.0, 0.0, 0.5, 1.0 / 3.0) * tension;

            let (cross, stiffness) = (qq.w_axis.xyz(), qq.w_axis.w.max(1e-12));
            let free = stride.turn - q.w / stiffness;
            let step = free.clamp(-scale.max_turn, scale.max_turn) - stride.turn;
            let gain = if free.abs() < scale.max_turn { -cross / stiffness } else { DVec3::ZERO };
            slope = q.xyz() + cross * step + gain * (q.w + stiffness * step);
            curvature = DMat3::from_mat4(qq) + outer(cross, gain);
            gain_km -= step * (q.w + stiffness * step / 2.0);
            *gains = (step, gain);
        }
        gain_km
    }
}

fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}
