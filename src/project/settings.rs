//! `data/settings.json`, the mod settings of Psych 0.7 and 1.0.

use serde_json::Value;

use super::json;
use super::mods::Mod;

impl Mod {
    /// The entry of the setting that is saved under this name.
    pub fn setting(&self, name: &str) -> Option<Value> {
        let file = self.files().file(&self.engine_path("data/settings.json"))?;
        // Psych's template for this file has comments.
        let settings = json::parse_with_comments(file.read_text().ok()?)?;
        json::items(&settings).iter().find(|setting| setting["save"] == name).cloned()
    }
}
