//! Tells a screen when files have been saved.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Waker;

/// A save is over when the file has been left alone this long: some editors truncate it first.
const QUIET: Duration = Duration::from_millis(60);
/// A file that is never left alone, such as a log in flight, is reported this often.
const LONGEST: Duration = Duration::from_millis(250);

/// A watch on some files or folders, until it is dropped. Network mounts may report nothing.
pub struct Watch {
    changed: Arc<AtomicBool>,
    _watcher: RecommendedWatcher,
}

impl Watch {
    /// Watches files, which need not exist yet, or all that is directly in a folder.
    pub fn new(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        waker: Waker,
    ) -> notify::Result<Self> {
        let mut targets = Vec::new();
        for path in paths {
            let path = std::path::absolute(path)?;
            // A link can be saved through, or replaced.
            targets.extend(path.canonicalize());
            targets.extend(in_real_folder(&path));
        }
        let (sender, events) = mpsc::channel();
        let wanted = targets.clone();
        let handler = move |event: notify::Result<Event>| {
            let is_wanted = |path: &PathBuf| wanted.iter().any(|target| path.starts_with(target));
            if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(is_wanted)) {
                let _ = sender.send(());
            }
        };
        // Reading a file must not count, or each reload would bring on the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(handler, config)?;
        for target in &targets {
            // Editors save by renaming, which would end a watch on the file itself.
            let folder = target.parent().filter(|_| !target.is_dir()).unwrap_or(target);
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }

        let changed = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&changed);
        thread::Builder::new().name("watch".into()).spawn(move || {
            while events.recv().is_ok() {
                let first = Instant::now();
                while first.elapsed() < LONGEST && events.recv_timeout(QUIET).is_ok() {}
                flag.store(true, Ordering::SeqCst);
                waker.wake();
            }
        })?;
        Ok(Self { changed, _watcher: watcher })
    }

    /// Whether anything has been saved since this was last asked.
    pub fn changed(&self) -> bool {
        self.changed.swap(false, Ordering::SeqCst)
    }
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_save_by_renaming_is_seen() {
        let folder = tempfile::tempdir().unwrap();
        let (file, draft) = (folder.path().join("a.toml"), folder.path().join("draft"));
        let (sender, woken) = mpsc::channel();
        let watch = Watch::new([&file], Waker::new(move || sender.send(()).unwrap_or(()))).unwrap();
        for text in ["one", "two"] {
            fs::write(&draft, text).unwrap();
            fs::rename(&draft, &file).unwrap();
            woken.recv_timeout(Duration::from_secs(30)).unwrap();
            assert!(watch.changed());
        }
    }
}
