function onCreatePost()
	setProperty('dad.x', 5)
end
