//! Files that appear whole or not at all, and the caches made of them.

mod atomic;
mod hash;

pub use atomic::{ignore_in_git, publish_dir, temp_dir_in, write, write_with};
pub use hash::{Hash, Key};
