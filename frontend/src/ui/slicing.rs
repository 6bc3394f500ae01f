//! Cuts tall pictures into slices, before they are scaled for the model.

use std::ops::Range;

use askback_frontend::slices;
use askback_wire::limits::PICTURES;
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

/// A picture that isn't tall, or can't be cut, stays as it is.
pub async fn sliced(pictures: &[Blob]) -> Vec<Blob> {
    let mut parts = Vec::new();
    for (index, picture) in pictures.iter().enumerate() {
        let most = (PICTURES - parts.len()) / (pictures.len() - index);
        parts.extend(cut(picture, most as u32).await.unwrap_or_else(|_| vec![picture.clone()]));
    }
    parts
}

async fn cut(picture: &Blob, most: u32) -> Result<Vec<Blob>, JsValue> {
    let bitmap = JsFuture::from(window().create_image_bitmap_with_blob(picture)?).await?;
    let bitmap: ImageBitmap = bitmap.unchecked_into();
    let all_rows = slices::rows(bitmap.width(), bitmap.height(), most);
    let mut parts = Vec::new();
    if all_rows.len() == 1 {
        parts.push(picture.clone());
    } else {
        for rows in all_rows {
            parts.push(slice(&bitmap, rows).await?);
        }
    }
    bitmap.close();
    Ok(parts)
}

async fn slice(bitmap: &ImageBitmap, rows: Range<u32>) -> Result<Blob, JsValue> {
    let canvas = OffscreenCanvas::new(bitmap.width(), rows.end - rows.start)?;
    let context = canvas.get_context("2d")?.ok_or(JsValue::NULL)?;
    let context: OffscreenCanvasRenderingContext2d = context.unchecked_into();
    context.draw_image_with_image_bitmap(bitmap, 0.0, -f64::from(rows.start))?;
    Ok(JsFuture::from(canvas.convert_to_blob()?).await?.unchecked_into())
}
