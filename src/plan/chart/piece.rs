//! The straight pieces that join discs.

use arrayvec::ArrayVec;

use super::disc::Disc;
use crate::plan::tangent::{tangent, tangent_from};
use crate::world::Point;

/// A piece from one rim to another, with the spoke at either end.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub from: Point,
    pub direction: Point,
    pub length_km: f64,
    pub spokes: [Point; 2],
}

/// A quick test that most pairs of corners fail: whether a line between them could touch both.
#[inline]
pub fn may_join((a, a_sense): (&Disc, f64), (b, b_sense): (&Disc, f64)) -> bool {
    let (across, wider_km) =
        ((a.centre - b.centre).perp(), (b.radius_km * b_sense - a.radius_km * a_sense).abs());
    let may_face = |disc: &Disc, sense: f64| {
        disc.edges.is_none_or(|[x, y]| {
            (x.dot(across) * sense).max(y.dot(across) * sense) <= 2.0 * wider_km + 1e-6
        })
    };
    may_face(a, a_sense) && may_face(b, b_sense)
}

/// The pieces that leave one disc for another, each gone round in a sense. A disc of no radius is a
/// place. Where two overlap, a line steps from one rim to the other where they meet.
pub fn pieces((a, a_sense): (&Disc, f64), (b, b_sense): (&Disc, f64)) -> ArrayVec<Piece, 2> {
    let (a_km, b_km, apart) = (a.radius_km * a_sense, b.radius_km * b_sense, b.centre - a.centre);
    let mut pieces = ArrayVec::new();
    let mut add = |from: Point, direction: Point, length_km: f64| {
        let to = from + direction * length_km;
        let spokes = [from - a.centre, to - b.centre].map(Point::normalize_or_zero);
        pieces.push(Piece { from, direction, length_km, spokes });
    };
    if let Some((direction, length_km)) = tangent(apart, b_km - a_km) {
        let spokes = [a_sense, b_sense].map(|sense| direction.perp() * -sense);
        if a.faces(spokes[0]) && b.faces(spokes[1]) {
            let from = a.centre + spokes[0] * a.radius_km;
            pieces.push(Piece { from, direction, length_km, spokes });
        }
    } else if a_km == 0.0 {
        let (direction, length_km) = tangent_from(a.centre, b.centre, b_km, b.risk);
        add(a.centre, direction, length_km);
    } else if b_km == 0.0 {
        let (backward, length_km) = tangent_from(b.centre, a.centre, -a_km, a.risk);
        add(b.centre + backward * length_km, -backward, length_km);
    } else if a_sense != b_sense && a.risk + b.risk > 0.0 {
        let (toward, km) = apart.normalize_and_length();
        let along_km = (km * km + a_km * a_km - b_km * b_km) / (2.0 * km);
        let across_km = (a_km * a_km - along_km * along_km).sqrt();
        for across_km in [across_km, -across_km].into_iter().filter(|km| km.is_finite()) {
            let spoke = toward * along_km + toward.perp() * across_km;
            add(a.centre + spoke, spoke.perp() / a_km, 0.0);
        }
    }
    pieces
}
