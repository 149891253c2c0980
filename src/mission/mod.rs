//! The mission file.
