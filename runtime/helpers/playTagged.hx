function playTagged(tag, name, volume) {
	var audio = Paths.sound(name);
	if (audio == null) audio = Paths.music(name);
	if (audio == null) return;
	var sound = game.modchartSounds.get(tag);
	if (sound != null) { sound.onComplete = null; sound.stop(); }
	sound = FlxG.sound.play(audio, volume, false, null, true, function() {
		if (game.modchartSounds.get(tag) == sound) { game.modchartSounds.remove(tag); tell('onSoundFinished', ['' + tag]); }
	});
	game.modchartSounds.set(tag, sound);
}
