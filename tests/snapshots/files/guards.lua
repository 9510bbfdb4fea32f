-- One guard around a run of statements, and one local for a lookup that is repeated.
function onBeatHit()
	if curBeat % 2 == 0 then
		setProperty('gf.angle', 5) -- lean
		setProperty('gf.y', getProperty('gf.y') + 10)
	else
		setProperty('gf.angle', -5)
	end

	if getProperty('gf.animation.curAnim.name') == 'sad' and getProperty('gf.alpha') > 0.5 then
		setProperty('gf.alpha', 0.5)
	end

	for i = 1, 3 do
		setProperty('lamp' .. i .. '.x', i * 100)
		-- The far ones are dim.
		setProperty('lamp' .. i .. '.alpha', 1 / i)
	end
end

function goodNoteHit(id, lane, kind)
	if kind == 'Gold' and not getPropertyFromGroup('notes', id, 'isSustainNote') then
		setPropertyFromGroup('playerStrums', lane, 'y', 40)
		setPropertyFromGroup('playerStrums', lane, 'angle', 15)
	end
end
