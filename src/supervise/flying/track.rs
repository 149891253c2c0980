//! The track: all that an aircraft has flown.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::world::Segment;

/// Everything flown: the first so many segments of a list that only grows.
///
/// Copies share the list, so a copy costs the same however long the flight. A copy that replays the
/// same flight finds its segments there already; one that flies another way takes a list of its own.
#[derive(Clone, Debug, Default)]
pub struct Track {
    shared: Arc<Mutex<Vec<Segment>>>,
    length: usize,
}

impl Track {
    pub fn push(&mut self, segment: Segment) {
        let mut list = self.list();
        let own = match list.get(self.length) {
            None => {
                list.push(segment);
                None
            }
            Some(known) if *known == segment => None,
            Some(_) => Some([&list[..self.length], &[segment]].concat()),
        };
        drop(list);
        if let Some(own) = own {
            self.shared = Arc::new(Mutex::new(own));
        }
        self.length += 1;
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Segment> + '_ {
        (0..self.length).map(|place| self.list()[place])
    }

    fn list(&self) -> MutexGuard<'_, Vec<Segment>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
