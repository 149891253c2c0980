//! Users' files: reading, decoding, and saying what is wrong with them.
//!
//! Every format starts from a [`Source`] and fails with a [`Problem`]. A TOML format parses into raw
//! structs with [`Source::parse_toml`], then checks them, returning a [`Flaw`] that
//! [`Source::locate`] puts on its line. A CSV format reads a [`Table`].

mod flaw;
mod json_file;
mod kind;
mod number;
mod problem;
mod source;
mod table;
mod text;
mod toml_file;
mod toml_pieces;
mod value;
mod wording;

pub use flaw::{FORMAT, Flaw, Within, check_range, check_version};
pub use kind::Kind;
pub use problem::Problem;
pub use source::{MIB, Source};
pub use table::{Column, Row, Table};
pub use text::{cell, choices, count, nearest, plain, plain_lines, quoted, suggest};
pub use toml_file::Document;
