//! The experiments that fly finished trees: sections 5.2 and 7.

use itertools::Itertools;
use statrs::statistics::Statistics;

use super::controller::{Controller, Run, mean};
use super::figure::row;
use super::{Column, Figure, Laboratory, Plot};
use crate::milp::Settings;
use crate::pilot::{Pilot, PilotKind};

const FLIGHT_COLUMNS: [Column; 3] = [Column::ARRIVED, Column::INTRUSION, Column::COST];

fn flight_row(flown: &[Run]) -> Vec<serde_json::Value> {
    row![mean(flown, Run::arrived), mean(flown, Run::intrusion_km), mean(flown, Run::cost)]
}

impl Laboratory<'_> {
    fn controllers(&self) -> [(&'static str, Controller); 5] {
        [
            ("paper's MILP", Controller::Milp(Settings::paper())),
            ("Modal-LID3", Controller::pilot(PilotKind::Rules, &self.paper_tree)),
            ("Lookahead-LID3", Controller::pilot(PilotKind::Lookahead, &self.paper_tree)),
            ("Wilco's MILP", Controller::Milp(Settings::default())),
            ("Wilco's default", Controller::pilot(PilotKind::Default, &self.wilco_tree)),
        ]
    }

    pub(super) fn threats(&self) -> Figure {
        let row = |((name, controller), threats): ((&str, Controller), usize)| {
            [row![name, threats], flight_row(&self.flights(&controller, threats))].concat()
        };
        let names = [Column::CONTROLLER, Column::text("threats", "threats")];
        Figure {
            title: "Fig. 19: the number of threats".into(),
            note: format!(
                "Means over {} fields each. The paper's controllers see the nearest two threats, \
                 and Wilco's see all. A flight that has not arrived after 60 steps ends there.",
                self.fields
            ),
            columns: [&names[..], &FLIGHT_COLUMNS].concat(),
            rows: self.controllers().into_iter().cartesian_product(3..=7).map(row).collect(),
            plots: vec![Plot::Bars { of: "cost", from: 0.0 }],
            ..Figure::default()
        }
    }

    pub(super) fn entropy(&self) -> Figure {
        let row = |tenths: u8| {
            let threshold = f64::from(tenths) / 10.0;
            let pilot = Pilot::new(PilotKind::Lookahead, self.paper_tree.clone());
            // A uniform vote's entropy is exactly 1, and at 1 the paper never looks ahead.
            let pilot =
                pilot.with_entropy_threshold(if tenths < 10 { threshold } else { f64::INFINITY });
            [row![threshold], flight_row(&self.flights(&Controller::Pilot(pilot.into()), 2))]
                .concat()
        };
        Figure {
            title: "Fig. 21: the entropy threshold".into(),
            note: format!(
                "Lookahead-LID3 on {} two-threat fields. At 0 it always looks ahead, and at 1 never. \
                 The paper finds 0.2 best.",
                self.fields
            ),
            columns: [&[Column::number("threshold", "threshold", 1)][..], &FLIGHT_COLUMNS].concat(),
            rows: (0..=10).map(row).collect(),
            plots: vec![
                Plot::Marks { title: "cost", of: &["cost"] },
                Plot::Marks { title: "intrusion km", of: &["intrusion_km"] },
            ],
            ..Figure::default()
        }
    }

    pub(super) fn period(&self) -> Figure {
        let paper = "The paper has 171, 597 and 19,593 for CPLEX, and under 1, 4 and 7 for its \
                     tree. These times depend on the machine and its load.";
        self.spread("Table 5: the decision period in ms", paper, 3, |run| run.periods_ms.clone())
    }

    pub(super) fn cost(&self) -> Figure {
        let paper =
            "The paper has 9, 12.48 and 32.57 for its MILP, and 9, 17.00 and 62.82 for its tree.";
        self.spread("Table 6: the cost in steps", paper, 2, |run| vec![run.cost()])
    }

    pub(super) fn length(&self) -> Figure {
        let paper = "The paper has 9, 13.5 and 23 for its MILP, and 9, 12.48 and 24 for its tree.";
        self.spread("Table 7: the path length in steps", paper, 2, |run| vec![run.forecast.steps])
    }

    /// The least, mean and most of a statistic for each controller among five threats (section 7.2).
    fn spread(
        &self,
        title: &str,
        paper: &str,
        decimals: usize,
        of: fn(&Run) -> Vec<f64>,
    ) -> Figure {
        let flights = self.five_threats.get_or_init(|| {
            self.controllers().map(|(name, controller)| (name, self.flights(&controller, 5))).into()
        });
        let row = |(name, flown): &(&str, Vec<Run>)| {
            let values = &flown.iter().flat_map(of).collect_vec();
            let (least, most) = (Statistics::min(values), Statistics::max(values));
            row![*name, mean(flown, Run::arrived), least, values.mean(), most]
        };
        let spread = ["min", "mean", "max"].map(|key| Column::number(key, key, decimals));
        Figure {
            title: title.into(),
            note: format!("On {} five-threat fields. {paper}", self.fields),
            columns: [&[Column::CONTROLLER, Column::ARRIVED][..], &spread].concat(),
            rows: flights.iter().map(row).collect(),
            plots: vec![Plot::Bars { of: "mean", from: 0.0 }],
            ..Figure::default()
        }
    }
}
