"""Runs the tests of one file, each in a process of its own. `protocol.rs` describes what it reads and prints."""
