local function playNamed(name: string, volume: number?)
	local audio = Paths.sound(name) or Paths.music(name)
	if audio then FlxG.sound.play(audio, volume) end
end
