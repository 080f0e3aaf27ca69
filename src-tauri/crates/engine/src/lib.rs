//! llama.cpp, as it runs inside a worker.
