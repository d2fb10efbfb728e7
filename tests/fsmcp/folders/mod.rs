//! Archives, duplicates, disk usage and comparing.
