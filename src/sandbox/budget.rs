//! Admits runs while their memory limits fit in what is free, first come first served.

use std::sync::{Condvar, Mutex};

use crate::units::ByteSize;

pub struct MemoryBudget {
    total: u64,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    taken: u64,
    /// Requests are numbered as they arrive, and admitted in that order.
    arrived: u64,
    admitted: u64,
}

pub struct Reservation<'a> {
    budget: &'a MemoryBudget,
    share: u64,
}

impl MemoryBudget {
    pub fn new(total: ByteSize) -> Self {
        Self { total: total.0.max(1), queue: Mutex::default(), changed: Condvar::new() }
    }

    /// A request for more than the total waits until nothing else runs.
    pub fn reserve(&self, memory: ByteSize) -> Reservation<'_> {
        let share = memory.0.min(self.total);
        let mut queue = self.queue.lock().unwrap();
        let number = queue.arrived;
        queue.arrived += 1;
        let blocked = |queue: &mut Queue| queue.admitted != number || queue.taken + share > self.total;
        let mut queue = self.changed.wait_while(queue, blocked).unwrap();
        queue.admitted += 1;
        queue.taken += share;
        self.wake(&queue);
        Reservation { budget: self, share }
    }

    fn wake(&self, queue: &Queue) {
        if queue.admitted != queue.arrived {
            self.changed.notify_all();
        }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut queue = self.budget.queue.lock().unwrap();
        queue.taken -= self.share;
        self.budget.wake(&queue);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn runs_never_take_more_than_the_budget() {
        let budget = MemoryBudget::new(ByteSize(100));
        let taken = AtomicU64::new(0);
        thread::scope(|scope| {
            for (memory, share) in [(40, 40), (u64::MAX, 100)].repeat(3) {
                let budget = &budget;
                let taken = &taken;
                scope.spawn(move || {
                    for _ in 0..200 {
                        let _reservation = budget.reserve(ByteSize(memory));
                        assert!(taken.fetch_add(share, SeqCst) + share <= 100);
                        thread::yield_now();
                        taken.fetch_sub(share, SeqCst);
                    }
                });
            }
        });
    }
}
