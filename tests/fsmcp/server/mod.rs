//! The protocol, settings, roots and both tool sets.
