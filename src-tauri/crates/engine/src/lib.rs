//! llama.cpp, as it runs inside a worker.

/// Serves the chat role until the app goes.
pub fn serve_chat() -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

/// Serves the embedding role until the app goes.
pub fn serve_embed() -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
