//! The reasons for which a command is not obeyed.

/// Why a command was not obeyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Its proposal had timed out, or been replaced.
    Late,
    /// It came so soon after the last prompt closed that it was probably meant for that one.
    TooSoon,
    /// Its proposal already has an answer.
    Answered,
    NotAsked,
    /// Advice is never flown in manual mode.
    Manual,
    LinkLost,
    Frozen,
    /// The mission locks the comparison off.
    MilpLocked,
    /// The MILP has no plan for the present state.
    NoPlan,
    /// A turn begun in mid-leg would leave no clear way on.
    NoRoom,
    /// The order is in force already, or there is nothing for it to act on.
    Needless,
    /// No way leads on as it was ordered.
    NoWay,
    /// Wilco does not have control of the vehicle on the link.
    Watching,
    /// Nothing pauses or paces a vehicle on a link.
    OwnClock,
    /// The aircraft is in another operator's charge.
    Away,
    /// It has not yet set off.
    Grounded,
    /// Its flight is over, though others fly on.
    Finished,
}
