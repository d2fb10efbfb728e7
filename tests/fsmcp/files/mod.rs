//! Files as people keep them, and calls as models send them.
