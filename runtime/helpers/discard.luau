local function discard(object: any)
	if object then
		object:kill()
		hide(object)
		object:destroy()
	end
end
