//! A message's HTML, colours and diagrams, made once for everybody who wants them at the same time.

use std::sync::{Arc, Mutex, Weak};

use tokio::sync::OnceCell;

use crate::sandbox::{self, Patch, Reader, Rendered};

/// A rendering lives only while somebody holds it, so history costs no HTML.
#[derive(Default)]
pub struct Renderings(Mutex<Vec<Weak<Rendering>>>);

impl Renderings {
    pub fn of(&self, message: &Arc<str>) -> Arc<Rendering> {
        let mut live = self.0.lock().expect("nothing panics under this lock");
        live.retain(|rendering| rendering.strong_count() > 0);
        let known =
            live.iter().filter_map(Weak::upgrade).find(|r| Arc::ptr_eq(&r.message, message));
        known.unwrap_or_else(|| {
            let (text, colours, diagrams) = Default::default();
            let rendering =
                Arc::new(Rendering { message: message.clone(), text, colours, diagrams });
            live.push(Arc::downgrade(&rendering));
            rendering
        })
    }
}

pub struct Rendering {
    message: Arc<str>,
    text: OnceCell<Rendered>,
    colours: OnceCell<Vec<Patch>>,
    diagrams: OnceCell<Vec<Patch>>,
}

impl Rendering {
    pub async fn text(&self) -> &Rendered {
        self.text.get_or_init(|| sandbox::html(self.message.clone(), Reader::Page)).await
    }

    pub async fn colours(&self) -> &[Patch] {
        let document = &self.text().await.document;
        self.colours.get_or_init(|| sandbox::colours(document)).await
    }

    pub fn colours_if_ready(&self) -> Option<&[Patch]> {
        self.colours.get().map(Vec::as_slice)
    }

    pub async fn diagrams(&self) -> &[Patch] {
        let document = &self.text().await.document;
        self.diagrams.get_or_init(|| sandbox::diagrams(document)).await
    }

    /// The HTML with `colours`, and with the diagrams if they are ready.
    pub async fn html(&self, colours: &[Patch]) -> String {
        let mut patches = [colours, self.diagrams.get().map_or(&[], Vec::as_slice)].concat();
        patches.sort_by_key(|(position, _)| *position);
        self.text().await.document.html_with(&patches)
    }
}
