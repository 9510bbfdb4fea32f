//! `Alphabet`: text that is drawn with one sprite for each letter, as in the game's menus.

use crate::host::flixel::{SCREEN_WIDTH, current_animation, lerp, play_animation, sprite};
use crate::host::song::store_all;
use crate::host::{Definitions, Host, Obj, Outcome, Value};

const ALPHABET: &str = "obj.Alphabet";
const ALIGNMENT: &str = "obj.Alignment";
const SPACE_WIDTH: f64 = 28.0;
const ROW_HEIGHT: f64 = 85.0;
/// Letters that are not bold stand on a line this far below their position.
const BASELINE: f64 = 110.0;

/// Besides letters and digits, the characters whose frames have their own name and no offset.
const PLAIN_SYMBOLS: &str = "_#$%@[|";
/// The other characters: the name of their frames, and how far they are raised, plain and bold.
const SYMBOLS: [(char, &str, f64, f64); 23] = [
    ('&', "&", 0.0, 2.0),
    ('(', "(", 0.0, 5.0),
    (')', ")", 0.0, 5.0),
    ('*', "*", 28.0, 0.0),
    ('+', "+", 7.0, -12.0),
    ('-', "-", 16.0, -30.0),
    ('<', "<", 0.0, 4.0),
    ('>', ">", 0.0, 4.0),
    ('\'', "apostrophe", 32.0, 0.0),
    ('"', "quote", 32.0, 0.0),
    ('!', "exclamation", 0.0, 10.0),
    ('?', "question", 0.0, 4.0),
    ('.', "period", 0.0, -44.0),
    ('❝', "start quote", 24.0, -5.0),
    ('❞', "end quote", 24.0, -5.0),
    (':', ":", 2.0, 0.0),
    (';', ";", -2.0, 0.0),
    (']', "]", -1.0, 0.0),
    ('^', "^", 28.0, 0.0),
    (',', "comma", -6.0, 0.0),
    ('\\', "back slash", 0.0, 0.0),
    ('/', "forward slash", 0.0, 0.0),
    ('~', "~", 16.0, 0.0),
];

/// The prefix of a character's frames and how far it is raised, if the font has the character.
fn glyph(character: char, is_bold: bool) -> Option<(String, f64)> {
    let (name, raise) = match SYMBOLS.iter().find(|symbol| symbol.0 == character) {
        Some(&(_, name, plain, bold)) => (name.to_owned(), if is_bold { bold } else { plain }),
        None if character.is_ascii_alphanumeric() || PLAIN_SYMBOLS.contains(character) => {
            (character.to_ascii_lowercase().into(), 0.0)
        }
        None => return None,
    };
    let style = match character {
        _ if is_bold => "bold",
        'A'..='Z' => "uppercase",
        'a'..='z' => "lowercase",
        _ => "normal",
    };
    Some((format!("{name} {style}"), raise))
}

fn stand_on_baseline(letter: &Obj) -> Outcome {
    if current_animation(letter).is_some_and(|(_, name)| !name.ends_with("bold")) {
        letter.child("offset")?.increase("y", letter.num("height") - BASELINE);
    }
    Ok(())
}

fn make_letter(host: &Host, text: &Obj, prefix: &str) -> Outcome<Obj> {
    let letter = host.allocate("obj.AlphaCharacter")?;
    sprite::set_frames(host, &letter, host.atlas("alphabet", "xml")?)?;
    let scale = (text.num("scaleX"), text.num("scaleY"));
    letter.child("scale")?.store_xy(scale.0, scale.1);
    store_all(
        &letter,
        [
            ("parent", text.into()),
            ("image", "alphabet".into()),
            ("antialiasing", host.prefs().field("globalAntialiasing")),
            ("spawnScale", host.point(scale.0, scale.1)?.into()),
        ],
    );
    for prefix in [prefix, if text.flag("bold") { "question bold" } else { "question normal" }] {
        if current_animation(&letter).is_none() {
            host.invoke(
                &letter.child("animation")?,
                "addByPrefix",
                &[prefix.into(), prefix.into(), 24.into()],
            )?;
            play_animation(host, &letter, prefix, true)?;
        }
    }
    sprite::update_hitbox(host, &letter)?;
    stand_on_baseline(&letter).map(|()| letter)
}

fn create_letters(host: &Host, this: &Obj, text: &str) -> Outcome {
    let (is_bold, scale_x, scale_y) = (this.flag("bold"), this.num("scaleX"), this.num("scaleY"));
    let (letters, mut row_widths) = (this.child("letters")?, vec![0.0]);
    let (mut x, mut spaces) = (0.0, 0.0);
    for character in text.chars() {
        host.spend(100)?;
        if character == '\n' {
            x = 0.0;
            row_widths.push(0.0);
        }
        let is_space = character == ' ' || (is_bold && character == '_');
        spaces += f64::from(is_space);
        let Some((prefix, raise)) = glyph(character, is_bold).filter(|_| !(is_bold && is_space))
        else {
            continue;
        };
        x += SPACE_WIDTH * spaces * scale_x;
        if std::mem::take(&mut spaces) > 0.0 && !is_bold && x >= SCREEN_WIDTH * 0.65 {
            x = 0.0;
            row_widths.push(0.0);
        }
        let (letter, row) = (make_letter(host, this, &prefix)?, row_widths.len() - 1);
        letter.store_xy(x, (row as f64 * ROW_HEIGHT - raise) * scale_y);
        store_all(
            &letter,
            [("row", row.into()), ("letterOffset", host.floats(&[0.0, raise]).into())],
        );
        x += letter.num("width") + if is_bold { 0.0 } else { 2.0 * scale_x };
        row_widths[row] = x;
        host.invoke(this, "add", &[(&letter).into()])?;
        letter.store("spawnPos", host.point(letter.num("x"), letter.num("y"))?);
        letters.push(letter);
    }
    for letter in letters.objects() {
        letter.store("rowWidth", row_widths.get(letter.int("row") as usize).copied());
    }
    this.store("rows", row_widths.len() - usize::from(letters.len() == 0));
    Ok(())
}

/// The engine leaves the old letters in the group, so its `length` only grows.
fn clear_letters(host: &Host, this: &Obj) -> Outcome {
    this.child("letters")?
        .objects()
        .iter()
        .try_for_each(|letter| host.invoke(letter, "kill", &[]).map(drop))?;
    store_all(this, [("letters", host.array([]).into()), ("rows", 0.into())]);
    Ok(())
}

fn align(this: &Obj) -> Outcome {
    let share = match this.try_child("alignment").and_then(|alignment| alignment.enum_name()) {
        Some("CENTERED") => 0.5,
        Some("RIGHT") => 1.0,
        _ => 0.0,
    };
    this.child("letters")?.objects().iter().try_for_each(|letter| {
        let shift = letter.num("rowWidth") * share;
        letter.child("offset")?.increase("x", shift - letter.num("alignOffset"));
        letter.store("alignOffset", shift);
        Ok(())
    })
}

fn set_text(host: &Host, this: &Obj, text: Value) -> Outcome {
    let text = text.as_str().unwrap_or_default().replace("\\n", "\n");
    clear_letters(host, this)?;
    create_letters(host, this, &text)?;
    this.store("text", text);
    align(this)
}

fn set_scale(host: &Host, this: &Obj, [field, axis]: [&'static str; 2], scale: f64) -> Outcome {
    if this.num(field) == scale {
        return Ok(());
    }
    this.store(field, scale);
    host.set(&this.child("scale")?, axis, scale)?;
    this.child("letters")?.objects().iter().try_for_each(|letter| {
        sprite::update_hitbox(host, letter)?;
        let ratio = scale / letter.child("spawnScale")?.num(axis);
        letter.store(axis, letter.child("spawnPos")?.num(axis) * ratio);
        if axis == "y" { stand_on_baseline(letter) } else { Ok(()) }
    })
}

/// Moves a menu item a fraction of the way to its place in the menu.
fn move_menu_item(host: &Host, this: &Obj, fraction: f64) -> Outcome {
    for (switch, axis, spread) in [("changeX", "x", 1.0), ("changeY", "y", 1.3)] {
        if this.flag("isMenuItem") && this.flag(switch) {
            let distance = this.num("targetY") * spread * this.child("distancePerItem")?.num(axis);
            let goal = this.child("startPosition")?.num(axis) + distance;
            host.set(this, axis, lerp(this.num(axis), goal, fraction))?;
        }
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    for subclass in ["obj.AttachedText", "backend.obj.TypedAlphabet"] {
        classes.class(subclass).constructor(|host, this, args| {
            host.not_simulated(&format!("new {}", this.shape().short_name()), args.all(), false);
            Ok(())
        });
    }
    let alphabet = classes.class(ALPHABET);
    for fields in [["scaleX", "x"], ["scaleY", "y"]] {
        alphabet.setter(fields[0], move |host, this, scale| {
            set_scale(host, this, fields, scale.number())
        });
    }
    alphabet
        .init(|host, this| {
            store_all(
                this,
                [
                    ("alignment", host.enum_value(ALIGNMENT, "LEFT")),
                    ("distancePerItem", host.point(20.0, 120.0)?.into()),
                    ("startPosition", host.point(0.0, 0.0)?.into()),
                ],
            );
            Ok(())
        })
        .constructor(|host, this, args| {
            this.store_xy(args.num(0), args.num(1));
            this.child("startPosition")?.store_xy(args.num(0), args.num(1));
            this.store("bold", &args[3]);
            set_text(host, this, args[2].clone())
        })
        .update(|host, this, elapsed| {
            move_menu_item(host, this, (elapsed * 9.6).min(1.0))?;
            sprite::update_group(host, this, elapsed)
        })
        .setter("text", set_text)
        .setter("alignment", |_, this, alignment| {
            this.store("alignment", alignment);
            align(this)
        })
        .method("setAlignmentFromString", |host, this, args| {
            let name = match args.str(0).trim().to_lowercase().as_str() {
                "right" => "RIGHT",
                "center" | "centered" => "CENTERED",
                _ => "LEFT",
            };
            host.set(this, "alignment", host.enum_value(ALIGNMENT, name))
        })
        .method("clearLetters", |host, this, _| clear_letters(host, this))
        .method("snapToPosition", |host, this, _| move_menu_item(host, this, 1.0));
}
