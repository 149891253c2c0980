//! One flight as a state machine.
