//! An empty Tauri window of the app's size: the floor for its launch and its idle memory.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("empty/tauri.conf.json"))
}
