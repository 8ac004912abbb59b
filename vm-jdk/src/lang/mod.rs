//! The natives of `java.lang`'s core classes.

mod object;
