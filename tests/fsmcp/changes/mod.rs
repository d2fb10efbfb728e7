//! Undo, changes across files, and review.
