//! Drives the real guests to each limit and past it.

use super::*;

#[tokio::test]
async fn a_message_is_rendered() {
    let rendered = html("a <script> tag".into()).await;
    assert_eq!(rendered.fallback, None);
    assert!(rendered.html.contains("a &lt;script&gt; tag"));
}
