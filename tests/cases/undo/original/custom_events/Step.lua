function onEvent()
	setProperty('gf.x', 1)
end
