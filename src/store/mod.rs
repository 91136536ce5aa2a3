//! Files that appear whole or not at all, and the caches made of them.

mod atomic;
mod hash;
mod ledger;
pub mod listing;
mod name;
mod record;

pub use atomic::{ignore_in_git, publish_dir, publish_dir_over_damage, temp_dir_in, write, write_with};
pub use hash::{Hash, Key};
pub use ledger::{Ledger, OnForeignFile};
pub use name::EntryName;
pub use record::{load, save};
