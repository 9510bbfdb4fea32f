-- Loads the Sparrow atlas if the image has one.
local function loadImage(sprite: any, image: string?)
	if not image or image == '' then
		return
	elseif Paths.fileExists('images/' .. image .. '.xml', 'TEXT') then
		sprite.frames = Paths.getSparrowAtlas(image)
	else
		sprite:loadGraphic(Paths.image(image))
	end
end
