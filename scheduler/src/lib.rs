//! Emberfield.
