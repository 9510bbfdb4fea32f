//! Reading the catalog's tab-separated files.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Entries by name, in file order.
pub(super) type ByName<T> = IndexMap<&'static str, T, FxBuildHasher>;

/// The rows below the header, each cut or padded to `N` cells.
pub(super) fn rows<const N: usize>(text: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    text.lines().skip(1).map(|line| {
        let mut cells = line.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or(""))
    })
}

pub(super) fn non_empty(cell: &'static str) -> Option<&'static str> {
    (!cell.is_empty()).then_some(cell)
}

/// The value that a cell's word stands for. Any other word is a typo, which a test finds.
pub(super) fn choice<T: Copy>(cell: &str, choices: &[(&str, T)]) -> T {
    let found = choices.iter().find(|(word, _)| *word == cell);
    found.unwrap_or_else(|| panic!("the catalog has the unknown word `{cell}`")).1
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_row_has_as_many_cells_as_its_header() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/runtime/catalog");
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "tsv") {
                let text = std::fs::read_to_string(&path).unwrap();
                let width = |line: &str| line.split('\t').count();
                let header = width(text.lines().next().unwrap());
                for line in text.lines() {
                    assert_eq!(width(line), header, "{path:?}: {line}");
                }
            }
        }
    }
}
