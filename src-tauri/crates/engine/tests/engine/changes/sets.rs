//! Sets of labelled facts, in the form that `facts.txt` describes.

/// A fact in its versions, and the separate facts that look like it.
pub struct Matter {
    pub versions: Vec<&'static str>,
    pub look_alikes: Vec<&'static str>,
}

impl Matter {
    pub fn all(&self) -> impl Iterator<Item = &'static str> {
        self.versions.iter().chain(&self.look_alikes).copied()
    }

    /// The facts that can be true at once.
    pub fn stored(&self) -> impl Iterator<Item = &'static str> {
        self.versions[..1].iter().chain(&self.look_alikes).copied()
    }
}

pub fn sets(file: &'static str) -> Vec<Vec<Matter>> {
    let matter = |line: &'static str| {
        let (versions, look_alikes) = line.split_once(" || ").unwrap();
        Matter { versions: versions.split(" | ").collect(), look_alikes: look_alikes.split(" | ").collect() }
    };
    file.split("\n[").skip(1).map(|set| set.lines().skip(1).map(matter).collect()).collect()
}

/// The matters of a set but one.
pub fn others(set: &[Matter], at: usize) -> impl Iterator<Item = &Matter> {
    set[..at].iter().chain(&set[at + 1..])
}
