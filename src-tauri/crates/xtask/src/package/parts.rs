//! Other people's work inside the programs, as a CycloneDX bill of materials and as licence notices.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use xshell::cmd;

use super::{VERSION, sha256};
use crate::project::{LINUX, NPM, Project};
use crate::setup::{EMBEDDER, RECOGNITION};

/// The crate that holds each C library, then the library's name and licence.
const INSIDE_CRATES: [(&str, &str, &str); 3] = [
    ("llama-cpp-sys-2", "llama.cpp", "MIT"),
    ("openssl-src", "OpenSSL", "Apache-2.0"),
    ("sqlcipher-src", "SQLCipher", "BSD-3-Clause"),
];
const RECOGNITION_NOTICE: &str = "Copyright Baidu and the PaddleOCR authors, as published in ONNX form by the \
    RapidOCR authors.\nLicensed under the Apache License, Version 2.0, whose text is in the file LICENSE.";
const FONTS: &str = "src-tauri/crates/audit/assets/fonts/LICENSE.txt";

/// A library, a font or a model.
pub struct Part {
    /// As CycloneDX describes it.
    component: Value,
    licence_texts: Vec<String>,
}

/// What goes into this system's programs.
pub fn list(project: &Project) -> Result<Vec<Part>> {
    let shell = &project.shell;
    let mut parts = crates(project)?;
    let page: Vec<Value> =
        serde_json::from_str(&cmd!(shell, "{NPM} --prefix ui query ':root .prod'").read()?)?;
    for package in &page {
        parts.push(library("npm", package, Path::new(text(&package["path"])))?);
    }
    let model = |name, licence, file| -> Result<Value> {
        let mut model = component("machine-learning-model", name, licence);
        model["hashes"] = json!([{"alg": "SHA-256", "content": sha256(&project.models.join(file))?}]);
        Ok(model)
    };
    let embedder = model("e5-small-v2", "MIT", EMBEDDER)?;
    for file in RECOGNITION {
        let component = model(file.trim_end_matches(".onnx"), "Apache-2.0", file)?;
        parts.push(Part { component, licence_texts: vec![RECOGNITION_NOTICE.into()] });
    }
    let fonts = component("data", "Inter and Noto Serif fonts", "OFL-1.1");
    for (component, licence) in [(embedder, "packaging/embedder-licence.txt"), (fonts, FONTS)] {
        parts.push(Part { component, licence_texts: vec![shell.read_file(licence)?] });
    }
    if LINUX {
        parts.push(openmp(project)?);
    }
    Ok(parts)
}

/// The builder's own copy goes into the portable archive.
fn openmp(project: &Project) -> Result<Part> {
    let (shell, format) = (&project.shell, "${source:Package} ${source:Version}");
    let source = cmd!(shell, "dpkg-query --show --showformat {format} libgomp1").read()?;
    let notice = format!(
        "In the portable archive, unchanged. Its source is Debian's package {source}, at sources.debian.org."
    );
    let [copyright, licence] = ["doc/libgomp1/copyright", "common-licenses/GPL-3"]
        .map(|it| shell.read_file(Path::new("/usr/share").join(it)));
    let component = component("library", "libgomp", "GPL-3.0-or-later WITH GCC-exception-3.1");
    Ok(Part { component, licence_texts: vec![notice, copyright?, licence?] })
}

fn crates(project: &Project) -> Result<Vec<Part>> {
    let shell = &project.shell;
    // The tree knows which optional crates are switched on, and the metadata knows their licences.
    let tree = |edges: &str| {
        cmd!(shell, "cargo tree --locked -p umc -p umc-desktop --prefix none --edges {edges}").read()
    };
    let (linked, built) = (tree("normal,no-proc-macro")?, tree("normal,build")?);
    let metadata: Value =
        serde_json::from_str(&cmd!(shell, "cargo metadata --locked --format-version 1").read()?)?;
    let mut parts = Vec::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let (name, version) = (text(&package["name"]), text(&package["version"]));
        let inside = INSIDE_CRATES.iter().find(|(holder, ..)| *holder == name);
        let tree = if inside.is_some() { &built } else { &linked };
        let wanted = [name, &format!("v{version}")];
        if package["source"].is_null() || !tree.lines().any(|line| line.split(' ').take(2).eq(wanted)) {
            continue;
        }
        let folder = Path::new(text(&package["manifest_path"])).with_file_name("");
        let mut part = library("cargo", package, &folder)?;
        if let Some((_, library, licence)) = inside {
            part.component["components"] = json!([component("library", library, licence)]);
        }
        parts.push(part);
    }
    Ok(parts)
}

/// Cargo and npm describe a package with the same field names.
fn library(registry: &str, package: &Value, folder: &Path) -> Result<Part> {
    let [name, version, licence] = ["name", "version", "license"].map(|field| text(&package[field]));
    let mut component = component("library", name, &licence.replace(" / ", "/").replace('/', " OR "));
    component["version"] = json!(version);
    let (name, version) = (name.replace('@', "%40"), version.replace('+', "%2B"));
    component["purl"] = json!(format!("pkg:{registry}/{name}@{version}"));
    let authors: Vec<_> = package["authors"].as_array().into_iter().flatten().map(text).collect();
    if !authors.is_empty() {
        component["author"] = json!(authors.join(", "));
    }
    Ok(Part { component, licence_texts: licence_texts(folder)? })
}

fn component(kind: &str, name: &str, licence: &str) -> Value {
    json!({"type": kind, "name": name, "licenses": [{"expression": licence}]})
}

/// At any depth, so that bundled C code and fonts are covered. Test data isn't shipped.
fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_code = [".rs", ".js", ".ts", ".svelte", ".cmake", ".in"].iter().any(|it| name.ends_with(it));
        if path.is_dir() && !name.starts_with("test") {
            texts.extend(licence_texts(&path)?);
        } else if path.is_file()
            && !is_code
            && ["licen", "copying", "copyright", "notice"].iter().any(|it| name.starts_with(it))
        {
            texts
                .push(String::from_utf8_lossy(&std::fs::read(path)?).replace('\r', "").trim_end().to_owned());
        }
    }
    Ok(texts)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn bill(parts: &[Part]) -> Value {
    let mut app = component("application", "umc-vault", env!("CARGO_PKG_LICENSE"));
    app["version"] = json!(VERSION);
    json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {"component": app},
        "components": parts.iter().map(|part| &part.component).collect::<Vec<_>>(),
    })
}

/// Every part with its licence's name, then each distinct text once, under the parts that carry it.
pub fn notices(parts: &[Part]) -> String {
    let mut notices = "UMC Vault includes the work below. The source of each library is at crates.io or \
        npmjs.com,\nunder its name and version. Where a library comes without a licence file, the standard \
        text\nof the licence that it names applies, and is among those that follow the list.\n\n"
        .to_owned();
    let mut holders = BTreeMap::<_, BTreeSet<_>>::new();
    for Part { component, licence_texts } in parts {
        let mut name = [&component["name"], &component["version"]].map(text).join(" ").trim().to_owned();
        if let Some(inside) = component["components"][0]["name"].as_str() {
            name += &format!(", with {inside}");
        }
        notices += &format!("{name} ({})\n", text(&component["licenses"][0]["expression"]));
        if let (true, Some(author)) = (licence_texts.is_empty(), component["author"].as_str()) {
            notices += &format!("    by {author}\n");
        }
        for licence in licence_texts {
            holders.entry(licence).or_default().insert(name.clone());
        }
    }
    for (licence, names) in holders {
        notices += &format!("\n{}\n{}\n\n{licence}\n", "=".repeat(80), Vec::from_iter(names).join("\n"));
    }
    notices
}
