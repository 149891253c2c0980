//! Users' files: reading, decoding, and saying what is wrong with them.
//!
//! Every format starts from a [`SourceText`] and fails with a [`Problem`]. A TOML format parses into raw
//! structs with [`SourceText::parse_toml`], then checks them, returning a `Flaw` that
//! [`SourceText::locate`] puts on its line. A CSV format reads a [`Table`].

mod archive;
mod decode;
mod flaw;
mod json_file;
mod kind;
mod named;
mod number;
mod problem;
mod source;
mod table;
mod text;
mod toml_file;
mod toml_pieces;
mod value;
mod wording;
mod xml_file;

pub(crate) use flaw::{FORMAT, Flaw, Within, check_each, check_range, check_version};
pub use kind::Kind;
pub(crate) use named::{Kept, read_named};
pub use problem::Problem;
pub use source::{MIB, SourceText};
pub use table::Table;
pub(crate) use table::{Column, Row};
pub use text::{cell, plain};
pub(crate) use text::{choices, count, grouped, listed, nearest, plain_lines, quoted, suggest};
pub(crate) use toml_file::Document;
pub(crate) use xml_file::Element;
