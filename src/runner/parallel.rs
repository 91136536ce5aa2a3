//! Spreading independent work over the runner's jobs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use anyhow::Result;

use super::runs::Runner;

impl Runner {
    /// Does `work` on every item. The results, and the error if there is one, are those of doing it in order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        let pending = Mutex::new(items.iter().zip(&mut results));
        let has_failed = AtomicBool::new(false);
        let take = || if has_failed.load(Relaxed) { None } else { pending.lock().unwrap().next() };
        let worker = || {
            while let Some((item, result)) = take() {
                has_failed.fetch_or(result.insert(work(item)).is_err(), Relaxed);
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.jobs.min(items.len()) {
                scope.spawn(worker);
            }
            worker();
        });
        results.into_iter().flatten().collect()
    }
}
