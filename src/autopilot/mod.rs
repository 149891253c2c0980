//! The airframe, and the autopilot cloned from a pilot's corrections.
