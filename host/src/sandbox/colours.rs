//! Colours the code blocks of a rendered fragment.

#[derive(Debug, Default)]
pub struct Colours(pub Vec<(usize, String)>);

pub async fn colours(_html: &str) -> Colours {
    Colours::default()
}

impl Colours {
    pub fn apply(&self, html: &str) -> String {
        html.to_owned()
    }
}
