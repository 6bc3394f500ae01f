//! The icons, as SVG markup. As CSS images each would cost the page a document of its own.

#[derive(Clone, Copy)]
pub enum Icon {
    Attach,
    Code,
    Copy,
    History,
    Remove,
    Settings,
}

impl Icon {
    pub fn class(self) -> &'static str {
        self.parts().0
    }

    pub fn svg(self) -> String {
        [r#"<svg viewBox="0 0 17 17" aria-hidden="true">"#, self.parts().1, "</svg>"].concat()
    }

    fn parts(self) -> (&'static str, &'static str) {
        match self {
            Icon::Attach => (
                "icon attach",
                r#"<path transform="rotate(40 8.5 8.5)" d="M12.5 5v7a3.8 3.8 0 0 1-7.6 0V3.6a2.6 2.6 0 0 1 5.2 0v8a1.3 1.3 0 0 1-2.6 0V5"/>"#,
            ),
            Icon::Code => {
                ("icon code", r#"<path d="m5 5-3.5 3.5L5 12m7-7 3.5 3.5L12 12M9.7 3.5l-2.4 10"/>"#)
            }
            Icon::Copy => (
                "icon copy",
                r#"<rect x="5.5" y="5.5" width="9" height="9" rx="2"/><path d="M2.5 11V4.5a2 2 0 0 1 2-2H11"/>"#,
            ),
            Icon::History => (
                "icon history",
                r#"<path d="M2.7 10.5a6.2 6.2 0 1 0 .3-4.7M2.5 2.7v3.5H6m2.7-.7v3.3l2.3 1.5"/>"#,
            ),
            Icon::Remove => ("icon remove", r#"<path d="m5 5 7 7m0-7-7 7"/>"#),
            Icon::Settings => (
                "icon settings",
                r#"<path d="M2 5h7m4 0h2M2 12h2m4 0h7"/><circle cx="11" cy="5" r="2"/><circle cx="6" cy="12" r="2"/>"#,
            ),
        }
    }
}
