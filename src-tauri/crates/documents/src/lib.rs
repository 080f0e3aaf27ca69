//! Users' files as text.
