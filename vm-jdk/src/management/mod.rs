//! Monitoring and management.
