//! The size of images and the length of sounds, from their headers.

use std::io::{BufReader, Read, Seek, SeekFrom};

use super::Result;
use super::files::{File, Files};

/// The longest that an Ogg page can be.
const MAX_PAGE_BYTES: u64 = 65_307;
/// How many boxes (an MP4 file's sections) are searched for the header. Real files have a few.
const MAX_BOXES: usize = 1_000;

impl Files {
    /// Width and height of `images/<name>.png`, if there is one.
    pub fn image_size(&self, name: &str) -> Option<Result<[u32; 2]>> {
        Some(self.size_of_image(&self.find_asset(&format!("images/{name}.png"))?))
    }

    pub fn size_of_image(&self, file: &File) -> Result<[u32; 2]> {
        self.parse_once(file, |file| {
            let size = imagesize::reader_size(BufReader::new(file.open()?));
            let size = size.map_err(|_| file.error("not an image"))?;
            Ok([size.width, size.height].map(|side| u32::try_from(side).unwrap_or(u32::MAX)))
        })
    }

    /// Milliseconds of the Ogg file at a key such as `sounds/bell.ogg`, if there is one.
    pub fn sound_length(&self, key: &str) -> Option<Result<f64>> {
        Some(self.ogg_length(&self.find_asset(key)?))
    }

    pub fn ogg_length(&self, file: &File) -> Result<f64> {
        self.parse_once(file, ogg_length)
    }

    /// Milliseconds of an MP4 file.
    pub fn video_length(&self, file: &File) -> Result<f64> {
        self.parse_once(file, |file| {
            mp4_length(file.open()?).ok_or_else(|| file.error("not an MP4 file"))
        })
    }
}

/// The sample count on the last page, over the sample rate on the first.
fn ogg_length(file: &File) -> Result<f64> {
    let mut reader = file.open()?;
    let mut read_from = |start: fn(u64) -> u64, limit: u64| {
        let length = reader.seek(SeekFrom::End(0))?;
        reader.seek(SeekFrom::Start(start(length)))?;
        let mut bytes = Vec::new();
        reader.by_ref().take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    let head = read_from(|_| 0, 512).map_err(|cause| file.error(cause))?;
    let tail = read_from(|length| length.saturating_sub(MAX_PAGE_BYTES), MAX_PAGE_BYTES);
    let tail = tail.map_err(|cause| file.error(cause))?;
    let length = sample_rate(&head).zip(sample_count(&tail));
    let (rate, samples) = length.ok_or_else(|| file.error("not an Ogg Vorbis file"))?;
    Ok(samples as f64 * 1000.0 / f64::from(rate))
}

fn sample_rate(head: &[u8]) -> Option<u32> {
    let header = head.windows(16).find(|window| window.starts_with(b"\x01vorbis"))?;
    Some(u32::from_le_bytes(*header.last_chunk()?)).filter(|rate| *rate > 0)
}

fn sample_count(tail: &[u8]) -> Option<i64> {
    let pages = tail.windows(14).rev().filter(|window| window.starts_with(b"OggS\0"));
    pages.filter_map(|page| Some(i64::from_le_bytes(*page.last_chunk()?))).find(|n| *n >= 0)
}

/// The duration in the `mvhd` box, which lies inside `moov`.
fn mp4_length(mut reader: impl Read + Seek) -> Option<f64> {
    fn number(reader: &mut impl Read, bytes: usize) -> Option<u64> {
        let mut buffer = [0; 8];
        reader.read_exact(&mut buffer[8 - bytes..]).ok().map(|()| u64::from_be_bytes(buffer))
    }
    for _ in 0..MAX_BOXES {
        let (size, name) = (number(&mut reader, 4)?, number(&mut reader, 4)?.to_be_bytes());
        let rest =
            if size == 1 { number(&mut reader, 8)?.checked_sub(16) } else { size.checked_sub(8) };
        match &name[4..] {
            b"moov" => {}
            b"mvhd" => {
                let width = if number(&mut reader, 4)? >> 24 == 0 { 4 } else { 8 };
                reader.seek_relative(2 * width as i64).ok()?;
                let ticks_per_second = number(&mut reader, 4).filter(|ticks| *ticks > 0)?;
                return Some(number(&mut reader, width)? as f64 * 1000.0 / ticks_per_second as f64);
            }
            _ => reader.seek_relative(rest?.try_into().ok()?).ok()?,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    #[test]
    fn a_video_is_measured_past_the_boxes_before_its_header() {
        let video =
            b"\0\0\0\x0aftypxx\0\0\0\x24moov\0\0\0\x1cmvhd\0\0\0\0dateDATE\0\0\0\x04\0\0\0\x0a";
        assert_eq!(super::mp4_length(Cursor::new(video)), Some(2500.0));
        assert_eq!(super::mp4_length(Cursor::new(&video[..40])), None);
    }
}
