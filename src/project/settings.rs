//! `data/settings.json`, the mod settings of Psych 0.7 and 1.0.

use serde_json::Value;

use super::json;
use super::mods::Mod;

impl Mod {
    /// The entry of the setting that is saved under this name.
    pub fn setting(&self, name: &str) -> Option<Value> {
        let file = self.files().file(&self.engine_path("data/settings.json"))?;
        let mut text = file.read_text().ok()?;
        // Psych reads this one file with comments, and its template has them.
        json_strip_comments::strip(&mut text).ok()?;
        let settings = json::parse(&text).ok()?;
        json::items(&settings).iter().find(|setting| setting["save"] == name).cloned()
    }
}
