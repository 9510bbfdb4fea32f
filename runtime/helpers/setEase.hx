function setEase(owner, name) { owner.ease = Reflect.field(FlxEase, name); }
