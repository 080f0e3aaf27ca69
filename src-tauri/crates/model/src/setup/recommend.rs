//! The models that the app offers to download.

use serde::Serialize;
use sysinfo::System;
use ts_rs::TS;

/// What the system, this app and the model's context need beside the weights.
const HEADROOM: u64 = 4_000_000_000;

/// A model file on the hub.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Recommendation {
    pub id: String,
    pub name: String,
    pub repo: String,
    pub file: String,
    /// For display. The hub gives the exact size.
    #[ts(type = "number")]
    pub bytes: u64,
    pub licence: String,
    pub note: String,
    /// Whether this computer has the memory for it.
    pub fits: bool,
}

/// The bytes of memory that this computer has; zero if it won't say.
pub fn total_memory() -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    system.refresh_memory();
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}

/// The recommended models, best first.
pub fn recommended() -> Vec<Recommendation> {
    recommended_for(total_memory())
}

/// The same, for a computer with `memory` bytes.
pub fn recommended_for(memory: u64) -> Vec<Recommendation> {
    let model = |id: &str, name: &str, stem: &str, bytes: u64, note: &str| Recommendation {
        id: id.into(),
        name: name.into(),
        repo: format!("unsloth/{stem}-GGUF"),
        file: format!("{stem}-Q4_K_M.gguf"),
        bytes,
        licence: "Apache-2.0".into(),
        note: note.into(),
        fits: bytes + HEADROOM <= memory,
    };
    vec![
        model(
            "qwen3-4b",
            "Qwen3 4B Instruct",
            "Qwen3-4B-Instruct-2507",
            2_500_000_000,
            "The choice for most laptops.",
        ),
        model("gemma-4-e2b", "Gemma 4 E2B", "gemma-4-E2B-it", 3_110_000_000, "Quicker on a slow laptop."),
    ]
}
