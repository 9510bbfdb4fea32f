-- One guard around a run of statements, and one local for a lookup that is repeated.
function onBeatHit()
	if this.gf then
		if curBeat % 2 == 0 then
			this.gf.angle = 5 -- lean
			this.gf.y += 10
		else
			this.gf.angle = -5
		end

		if this.gf.animation.name == 'sad' and this.gf.alpha > 0.5 then
			this.gf.alpha = 0.5
		end
	end

	for i = 1, 3 do
		local lamp = this.modchartSprites['lamp' .. i]
		if lamp then
			lamp.x = i * 100
			-- The far ones are dim.
			lamp.alpha = 1 / i
		end
	end
end

function goodNoteHit(id, lane, kind)
	if kind == 'Gold' and this.notes.members[id + 1] and not this.notes.members[id + 1].isSustainNote then
		local playerStrum = this.playerStrums.members[lane + 1]
		playerStrum.y = 40
		playerStrum.angle = 15
	end
end
