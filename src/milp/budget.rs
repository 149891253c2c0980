//! The limits on one search: a count of nodes, and the caller's wish to stop.

/// What a search has used and may still use.
pub struct Budget<'a> {
    nodes: usize,
    limit: usize,
    stop: &'a dyn Fn() -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(limit: usize, stop: &'a dyn Fn() -> bool) -> Self {
        Self { nodes: 0, limit, stop }
    }

    /// Counts one node, or says that there is none to be had.
    pub fn take_node(&mut self) -> bool {
        let allowed = self.nodes < self.limit && !self.stopped();
        self.nodes += usize::from(allowed);
        allowed
    }

    /// Whether the caller wants an answer now.
    pub fn stopped(&self) -> bool {
        (self.stop)()
    }

    /// Whether it is time to look for a good plan rather than for a proof.
    pub fn half_spent(&self) -> bool {
        self.nodes * 2 >= self.limit
    }

    pub fn nodes(&self) -> usize {
        self.nodes
    }
}
