//! Papers that people hand over: a flight's incident report, a trainee's training record and a
//! class's results. Each is one HTML page that loads nothing, runs nothing and prints well.

mod approaches;
mod class;
mod flown;
mod frame;
mod html;
mod incident;
mod map;
mod page;
mod sketch;
mod table;
#[cfg(test)]
mod tests;
mod timeline;
mod trainee;
mod training_record;
mod words;

pub use class::class_results;
pub use flown::Flown;
pub use incident::incident_report;
pub use page::Paper;
pub use trainee::{Enrolled, Trainee};
pub use training_record::training_record;
