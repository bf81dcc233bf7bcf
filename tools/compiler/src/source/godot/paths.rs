//! The `res://` paths by which Godot's resources name each other.

use std::path::{self, Component, Path, PathBuf};

use crate::snapshot::Snapshot;

const SCHEME: &str = "res://";
const PROJECT_FILE: &str = "project.godot";

/// The path of `file` from the nearest folder above it that is a Godot project, or else from
/// `manifest_folder`.
pub(in crate::source) fn resource_path(
    file: &Path,
    manifest_folder: &Path,
    inputs: &mut Snapshot,
) -> String {
    let file = normalized(file);
    let mut folders = file.ancestors().skip(1);
    let root = match folders.find(|folder| inputs.has_file(&folder.join(PROJECT_FILE))) {
        Some(project) => project.to_owned(),
        None => normalized(manifest_folder),
    };
    let pairs = file.components().zip(root.components());
    let shared_len = pairs.take_while(|(own, other)| own == other).count();
    let mut steps = vec!["..".into(); root.components().count() - shared_len];
    for step in file.components().skip(shared_len) {
        steps.push(step.as_os_str().to_string_lossy());
    }
    format!("{SCHEME}{}", steps.join("/"))
}

/// The absolute path, without `..`. Links are not followed, since Godot names a file by where its
/// link stands.
fn normalized(path: &Path) -> PathBuf {
    // The `.` stands in for an empty path, which `absolute` refuses.
    let absolute = path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let mut normalized = PathBuf::new();
    for step in absolute.components() {
        if step == Component::ParentDir {
            normalized.pop();
        } else {
            normalized.push(step);
        }
    }
    normalized
}

/// The full form of a `path` that is written in the resource at `own_path`, and may be relative to
/// it.
pub(super) fn resolve(path: &str, own_path: &str) -> String {
    if path.contains("://") {
        return path.to_owned();
    }
    let mut steps: Vec<&str> = own_path.trim_start_matches(SCHEME).split('/').collect();
    steps.pop();
    for step in path.split('/') {
        match step {
            "." | "" => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    format!("{SCHEME}{}", steps.join("/"))
}
