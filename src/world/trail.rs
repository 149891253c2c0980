//! How near two aircraft come to one another.

use itertools::Itertools;

use super::{Point, Segment};

/// A trajectory as timed points, between which it is straight and even.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trail {
    points: Vec<(f64, Point)>,
    low: Point,
    high: Point,
}

/// Two aircraft at their nearest, over a stretch of time in which both fly straight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meeting {
    pub from_s: f64,
    pub to_s: f64,
    pub at_s: f64,
    /// From the other aircraft to this one, in kilometres.
    pub apart: Point,
    /// Their velocities: this one's, and the other's.
    pub velocities: [Point; 2],
}

impl Meeting {
    pub fn km(&self) -> f64 {
        self.apart.length()
    }

    /// When in its stretch they are first within a distance that they do come within.
    pub fn first_within_s(&self, km: f64) -> f64 {
        let closing = self.velocities[0] - self.velocities[1];
        let (along, speed) = (self.apart.dot(closing), closing.length_squared());
        let room = along * along + speed * (km * km - self.apart.length_squared());
        if speed == 0.0 {
            return self.from_s;
        }
        (self.at_s - (along + room.max(0.0).sqrt()) / speed).clamp(self.from_s, self.at_s)
    }
}

impl Trail {
    /// It strays from the segments by no more than a distance.
    pub fn of(segments: impl IntoIterator<Item = Segment>, within_km: f64) -> Self {
        let mut points = Vec::new();
        for segment @ Segment { from_s, curve, .. } in segments {
            points.extend(points.is_empty().then(|| (from_s, curve.start().position)));
            let bulge_km = curve.length_km() * curve.turn().radians().abs() / 8.0;
            let chords = (bulge_km / within_km).sqrt().ceil().clamp(1.0, 1000.0);
            let shares = (1..=chords as u32).map(|chord| f64::from(chord) / chords);
            points.extend(shares.map(|share| (segment.time_at(share), curve.point_at(share))));
        }
        points.dedup_by(|next, last| next.0 <= last.0);
        let places = points.iter().map(|it| it.1);
        let [low, high] =
            [Point::min, Point::max].map(|it| places.clone().reduce(it).unwrap_or_default());
        Self { points, low, high }
    }

    /// A distance that it is never nearer than to a place.
    pub fn least_km_to(&self, place: Point) -> f64 {
        self.gap_km(place, place)
    }

    /// The same, to anywhere on another.
    pub fn least_km_from(&self, other: &Self) -> f64 {
        if other.points.is_empty() { f64::INFINITY } else { self.gap_km(other.low, other.high) }
    }

    fn gap_km(&self, low: Point, high: Point) -> f64 {
        match self.points.is_empty() {
            true => f64::INFINITY,
            false => (self.low - high).max(low - self.high).max(Point::ZERO).length(),
        }
    }

    /// Where it is at a mission time, if it is flying then.
    pub fn at(&self, time_s: f64) -> Option<Point> {
        let is_flying = self.points.first()?.0 <= time_s && time_s <= self.points.last()?.0;
        self.motion_at(time_s).filter(|_| is_flying).map(|it| it.0)
    }

    /// Its place and velocity.
    fn motion_at(&self, time_s: f64) -> Option<(Point, Point)> {
        let next =
            self.points.partition_point(|it| it.0 <= time_s).min(self.points.len().checked_sub(1)?);
        let ((from_s, from), (to_s, to)) = (self.points[next.checked_sub(1)?], self.points[next]);
        let velocity = (to - from) / (to_s - from_s);
        Some((from + velocity * (time_s - from_s), velocity))
    }

    /// Each stretch between two mission times in which both are flying, in order.
    pub fn meetings<'a>(
        &'a self,
        other: &'a Self,
        from_s: f64,
        to_s: f64,
    ) -> impl Iterator<Item = Meeting> + 'a {
        let (from_s, to_s) = [self, other].iter().fold((from_s, to_s), |(from_s, to_s), it| {
            let ends = it.points.first().zip(it.points.last());
            ends.map_or((f64::MAX, f64::MIN), |(first, last)| {
                (from_s.max(first.0), to_s.min(last.0))
            })
        });
        let inner = move |it: &'a Self| {
            let later = &it.points[it.points.partition_point(|it| it.0 <= from_s)..];
            later.iter().map(|it| it.0).take_while(move |&time_s| time_s < to_s)
        };
        let times_s = [from_s].into_iter().chain(inner(self).merge(inner(other))).chain([to_s]);
        times_s.tuple_windows().filter(|(from_s, to_s)| from_s < to_s).filter_map(
            move |(from_s, to_s)| {
                let ((here, own), (there, others)) =
                    (self.motion_at(from_s)?, other.motion_at(from_s)?);
                let (apart, closing) = (here - there, own - others);
                let after_s = (-apart.dot(closing)
                    / closing.length_squared().max(f64::MIN_POSITIVE))
                .clamp(0.0, to_s - from_s);
                Some(Meeting {
                    from_s,
                    to_s,
                    at_s: from_s + after_s,
                    apart: apart + closing * after_s,
                    velocities: [own, others],
                })
            },
        )
    }

    /// Their closest approach between two mission times.
    pub fn closest(&self, other: &Self, from_s: f64, to_s: f64) -> Option<Meeting> {
        self.meetings(other, from_s, to_s).min_by(|a, b| a.km().total_cmp(&b.km()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Curve;

    #[test]
    fn two_that_cross_at_right_angles_are_nearest_half_way_between_their_times() {
        let line = |from: [f64; 2], to: [f64; 2], from_s: f64| {
            let curve = Curve::straight(from.into(), to.into());
            Trail::of([Segment { from_s, to_s: from_s + 200.0, curve }], 0.01)
        };
        let (north, east) =
            (line([0.0, -100.0], [0.0, 100.0], 0.0), line([-100.0, 0.0], [100.0, 0.0], 20.0));
        let meeting = north.closest(&east, 0.0, 1e9).unwrap();
        assert!(
            (meeting.at_s - 110.0).abs() < 1e-9 && (meeting.km() - 200_f64.sqrt()).abs() < 1e-9
        );
        assert!((meeting.first_within_s(20.0) - 100.0).abs() < 1e-9);
        assert_eq!(north.closest(&east, 201.0, 1e9), None);
    }
}
