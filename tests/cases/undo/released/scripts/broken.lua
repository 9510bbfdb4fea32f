function onBeatHit()
	error('boom')
end
