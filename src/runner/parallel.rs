//! Spreading independent work over the runner's jobs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::Result;

use super::runs::Runner;

impl Runner {
    /// Does `work` on every item. The results, and the error if there is one, are those of doing it in order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let worker = || {
            let mut done = Vec::new();
            while let at = next.fetch_add(1, Relaxed)
                && let Some(item) = items.get(at)
            {
                let result = work(item);
                if result.is_err() {
                    next.store(items.len(), Relaxed);
                }
                done.push((at, result));
            }
            done
        };
        let mut done = thread::scope(|scope| {
            let helpers: Vec<_> = (1..self.jobs.min(items.len())).map(|_| scope.spawn(worker)).collect();
            let mut done = worker();
            for helper in helpers {
                done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            done
        });
        done.sort_by_key(|(at, _)| *at);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
