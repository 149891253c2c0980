//! Linguistic Decision Trees.
