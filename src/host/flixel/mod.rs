//! HaxeFlixel 5.8, without drawing or sound.

mod animation;
pub mod bar;
mod basic;
mod camera;
mod draw_order;
pub mod ease;
mod effects;
mod game;
pub mod graphics;
mod group;
pub mod input;
mod missing_characters;
pub mod sound;
pub mod sprite;
mod sprite_group;
pub mod text;
pub mod timer;
pub mod tween;
mod type_text;

use super::Definitions;
pub use animation::{
    current_animation, current_animation_names, has_animation, play as play_animation,
};
pub use basic::{destroy_object, lerp, midpoint, screen_position};
pub use camera::default_camera;
pub use draw_order::{Member, members_of};
pub use game::{enter_state, leave_state, request_substate, run_frame};
pub use group::{destroy_group, each_alive, update_members};

pub const BASIC: &str = "flixel.FlxBasic";
pub const OBJECT: &str = "flixel.FlxObject";
pub const SPRITE: &str = "flixel.FlxSprite";
pub const CAMERA: &str = "flixel.FlxCamera";
pub const POINT: &str = "flixel.math.FlxBasePoint";
pub const GROUP: &str = "flixel.group.FlxTypedGroup";
pub const SPRITE_GROUP: &str = "flixel.group.FlxTypedSpriteGroup";
pub const TEXT: &str = "flixel.text.FlxText";
pub const BAR: &str = "flixel.ui.FlxBar";
pub const BACKDROP: &str = "flixel.addons.display.FlxBackdrop";
pub const STATE: &str = "flixel.FlxState";
pub const SUBSTATE: &str = "flixel.FlxSubState";

pub const SCREEN_WIDTH: f64 = 1280.0;
pub const SCREEN_HEIGHT: f64 = 720.0;
pub const WHITE: i32 = -1;
pub const BLACK: i32 = 0xFF00_0000_u32 as i32;

pub fn define(classes: &mut Definitions) {
    let parts = [
        animation::define,
        bar::define,
        basic::define,
        camera::define,
        ease::define,
        effects::define,
        game::define,
        graphics::define,
        group::define,
        input::define,
        sound::define,
        sprite::define,
        sprite_group::define,
        text::define,
        timer::define,
        tween::define,
        type_text::define,
    ];
    parts.iter().for_each(|define| define(classes));
}
