//! Talking to a model: the built-in engine's worker and the HTTP providers.
