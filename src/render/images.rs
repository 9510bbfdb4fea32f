//! Decoding a mod's images, within limits.

use std::io::Cursor;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tiny_skia::{IntSize, Pixmap};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Scene;
use crate::project::File;
use crate::source::contain_panic;

/// No graphics card takes a longer side.
const MAX_SIDE: usize = 32_768;
/// Twice the largest atlas that is common, 8192 by 8192.
const MAX_PIXELS: usize = 1 << 27;
/// The most pixels that the cache of images holds. A pixel takes four bytes.
const MAX_KEPT_PIXELS: usize = 1 << 28;

#[derive(Default)]
pub struct Images {
    /// Decoded images by engine path. `None` for an image that cannot be read.
    decoded: FxHashMap<String, Option<Rc<Pixmap>>>,
    pixels: usize,
}

impl Scene<'_> {
    pub(super) fn image(&mut self, file: &File) -> Option<Rc<Pixmap>> {
        if let Some(known) = self.images.decoded.get(&file.path) {
            return known.clone();
        }
        let decoded = match file.read() {
            Ok(bytes) => decode(&bytes).map_err(|cause| format!("{}: {cause}", file.path)),
            Err(error) => Err(error.to_string()),
        };
        let image = decoded.map_err(|error| self.omissions.unreadable.insert(error)).ok();
        let pixels = image.as_ref().map_or(0, |image| image.pixels().len());
        self.canvas.spend(pixels);
        if self.images.pixels + pixels > MAX_KEPT_PIXELS {
            *self.images = Images::default();
        }
        self.images.pixels += pixels;
        self.images.decoded.entry(file.path.clone()).or_insert(image.map(Rc::new)).clone()
    }
}

/// The game goes by a file's content, and some mods name a JPEG `.png`.
fn decode(bytes: &[u8]) -> Result<Pixmap, String> {
    let decoder = match imagesize::image_type(bytes) {
        Ok(imagesize::ImageType::Png) => decode_png,
        Ok(imagesize::ImageType::Jpeg) => decode_jpeg,
        _ if bytes.is_empty() => return Err("the file is empty".into()),
        _ => return Err("not a PNG or JPEG image".into()),
    };
    let (mut pixels, size) = contain_panic(|| decoder(bytes))??;
    for [red, green, blue, alpha] in pixels.as_chunks_mut::<4>().0 {
        if *alpha < 255 {
            let scale = |channel: u8| ((u16::from(channel) * u16::from(*alpha) + 127) / 255) as u8;
            (*red, *green, *blue) = (scale(*red), scale(*green), scale(*blue));
        }
    }
    Pixmap::from_vec(pixels, size).ok_or_else(|| "the image is damaged".into())
}

fn allowed_size(width: usize, height: usize) -> Result<IntSize, String> {
    let fits = width.max(height) <= MAX_SIDE && width * height <= MAX_PIXELS;
    let size = IntSize::from_wh(width as u32, height as u32).filter(|_| fits);
    size.ok_or_else(|| format!("{width} x {height} pixels are too many to draw"))
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the image is damaged ({})", cause.to_string().trim())
}

fn decode_png(bytes: &[u8]) -> Result<(Vec<u8>, IntSize), String> {
    use png::Transformations as Change;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Change::EXPAND | Change::ALPHA | Change::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = allowed_size(reader.info().width as usize, reader.info().height as usize)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let layout = reader.next_frame(&mut pixels).map_err(damaged)?;
    if layout.color_type == png::ColorType::GrayscaleAlpha {
        let greys = pixels.as_chunks::<2>().0.iter();
        pixels = greys.flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok((pixels, size))
}

fn decode_jpeg(bytes: &[u8]) -> Result<(Vec<u8>, IntSize), String> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = allowed_size(width, height)?;
    Ok((decoder.decode().map_err(damaged)?, size))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png_of(colour: png::ColorType, width: u32, height: u32, data: Option<&[u8]>) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(colour);
        let mut writer = encoder.write_header().unwrap();
        match data {
            Some(data) => writer.write_image_data(data).unwrap(),
            None => writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap(),
        }
        drop(writer);
        bytes
    }

    #[test]
    fn each_colour_type_becomes_premultiplied_rgba() {
        use png::ColorType::*;
        for (colour, data, expected) in [
            (Grayscale, &[90][..], [90, 90, 90, 255]),
            (GrayscaleAlpha, &[200, 51], [40, 40, 40, 51]),
            (Rgb, &[1, 2, 3], [1, 2, 3, 255]),
            (Rgba, &[255, 100, 0, 51], [51, 20, 0, 51]),
        ] {
            assert_eq!(decode(&png_of(colour, 1, 1, Some(data))).unwrap().data(), expected);
        }
    }

    #[test]
    fn a_header_cannot_claim_gigabytes() {
        let error = decode(&png_of(png::ColorType::Rgba, 30_000, 30_000, None)).unwrap_err();
        assert_eq!(error, "30000 x 30000 pixels are too many to draw");
    }

    #[test]
    fn a_file_that_is_cut_short_is_an_error() {
        let whole = png_of(png::ColorType::Rgb, 2, 2, Some(&[7; 12]));
        assert!((0..45).all(|length| decode(&whole[..length]).is_err()));
        assert!(decode(b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0").is_err());
    }
}
