//! Cuts and scales attached pictures for the model, so that the host never has to decode one.

use std::ops::Range;

use askback_frontend::slices;
use askback_wire::DraftFile;
use askback_wire::limits::{PICTURES, PICTURES_BYTES};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ImageBitmap, ImageEncodeOptions, OffscreenCanvas, OffscreenCanvasRenderingContext2d,
};

/// Models scale down anything larger, and some refuse it.
const LONGEST_SIDE: f64 = 2000.0;

/// Small print is easier to read at this quality than at a smaller size.
const LOWEST_QUALITY: f64 = 0.55;

pub fn is_picture(file: &DraftFile) -> bool {
    file.mime_type.starts_with("image/")
}

/// A picture that the browser can't decode travels only as its file.
pub async fn for_model(pictures: &[Blob]) -> Vec<Blob> {
    let mut parts = Vec::new();
    for (index, picture) in pictures.iter().enumerate() {
        let most = (PICTURES - parts.len()) / (pictures.len() - index);
        parts.extend(cut(picture, most as u32).await.unwrap_or_else(|_| vec![picture.clone()]));
    }
    let (mut scaled, mut room) = (Vec::new(), PICTURES_BYTES as f64);
    for (index, part) in parts.iter().enumerate() {
        if let Ok(blob) = fit(part, room / (parts.len() - index) as f64).await {
            room -= blob.size();
            scaled.push(blob);
        }
    }
    scaled
}

/// A picture that isn't tall stays as it is.
async fn cut(picture: &Blob, most: u32) -> Result<Vec<Blob>, JsValue> {
    let bitmap = decode(picture).await?;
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
    let context = canvas(bitmap.width(), rows.end - rows.start)?;
    context.draw_image_with_image_bitmap(bitmap, 0.0, -f64::from(rows.start))?;
    Ok(JsFuture::from(context.canvas().convert_to_blob()?).await?.unchecked_into())
}

async fn fit(file: &Blob, bytes: f64) -> Result<Blob, JsValue> {
    let bitmap = decode(file).await?;
    let mut scale = (LONGEST_SIDE / f64::from(bitmap.width().max(bitmap.height()))).min(1.0);
    // A screenshot's text stays sharp as PNG, if there is room for it.
    let mut lossless = file.type_() == "image/png" && file.size() <= bytes;
    let mut quality = 0.85;
    loop {
        let blob = encode(&bitmap, scale, (!lossless).then_some(quality)).await?;
        if blob.size() <= bytes {
            bitmap.close();
            return Ok(blob);
        }
        if lossless {
            lossless = false;
        } else if quality > LOWEST_QUALITY {
            quality = LOWEST_QUALITY;
        } else {
            scale *= (bytes / blob.size()).sqrt() * 0.95;
        }
    }
}

/// As JPEG of that `quality`, or else as PNG.
async fn encode(bitmap: &ImageBitmap, scale: f64, quality: Option<f64>) -> Result<Blob, JsValue> {
    let side = |pixels: u32| (f64::from(pixels) * scale).round().max(1.0);
    let (width, height) = (side(bitmap.width()), side(bitmap.height()));
    let context = canvas(width as u32, height as u32)?;
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;
    if quality.is_some() {
        // JPEG has no transparency, and would turn it black.
        context.set_fill_style_str("#fff");
        context.fill_rect(0.0, 0.0, width, height);
    }
    context.draw_image_with_image_bitmap_and_dw_and_dh(bitmap, 0.0, 0.0, width, height)?;
    let options = ImageEncodeOptions::new();
    options.set_type(if quality.is_none() { "image/png" } else { "image/jpeg" });
    options.set_quality(quality.unwrap_or(1.0));
    Ok(JsFuture::from(context.canvas().convert_to_blob_with_options(&options)?)
        .await?
        .unchecked_into())
}

async fn decode(picture: &Blob) -> Result<ImageBitmap, JsValue> {
    Ok(JsFuture::from(window().create_image_bitmap_with_blob(picture)?).await?.unchecked_into())
}

fn canvas(width: u32, height: u32) -> Result<OffscreenCanvasRenderingContext2d, JsValue> {
    let context = OffscreenCanvas::new(width, height)?.get_context("2d")?;
    Ok(context.ok_or(JsValue::NULL)?.unchecked_into())
}
