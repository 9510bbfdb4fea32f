//! What the HTML pages share. A page is one file: it holds no script, and loads nothing.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Canvas;
use crate::source::printable;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// Escapes text for use between HTML tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities
        .into_iter()
        .fold(printable(text).into(), |text, (sign, entity)| text.replace(sign, entity))
}

/// The page up to its heading.
pub fn start(title: &str, style: &str) -> String {
    let title = escape(title);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n"
    )
}

pub fn image(frame: &Canvas, description: &str) -> anyhow::Result<String> {
    let data = BASE64_STANDARD.encode(frame.to_png()?);
    Ok(format!("<img alt=\"{}\" src=\"data:image/png;base64,{data}\">", escape(description)))
}
