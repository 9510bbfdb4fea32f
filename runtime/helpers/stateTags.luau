-- A state has no registries, so the script keeps what it tags.
local stateTags = { Sprites = {}, Texts = {}, Tweens = {}, Timers = {}, Sounds = {}, Variables = {} }
