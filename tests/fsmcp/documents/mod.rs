//! PDF and Office files, and images.
