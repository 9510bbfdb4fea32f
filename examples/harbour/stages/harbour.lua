-- The harbour at dusk: a sky, a pier, and two lanterns that flare on the beat.
function onCreate()
	makeLuaSprite('sky', 'harbour/sky', -360, -260)
	scaleObject('sky', 2, 2)
	setScrollFactor('sky', 0.3, 0.3)
	addLuaSprite('sky')

	makeLuaSprite('pier', 'harbour/pier', -560, 510)
	scaleObject('pier', 2, 2)
	addLuaSprite('pier')

	for i = 1, 2 do
		makeLuaSprite('lantern' .. i, 'harbour/lantern', i * 1200 - 1220, -60)
		addLuaSprite('lantern' .. i, true)
	end
end

function onBeatHit()
	local lantern = 'lantern' .. (curBeat % 2 + 1)
	setProperty(lantern .. '.alpha', 1)
	doTweenAlpha(lantern, lantern, 0.6, crochet / 1000, 'quadOut')
end
