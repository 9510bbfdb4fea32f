local function tweenStrums(tag: string, strums: any, field: string, to: any, seconds: number?, ease: any)
	if strums.length > 0 then
		stopTween(tag)
		local from = {}
		animate(tag, seconds, ease, function(progress: number)
			for i = 1, strums.length do
				local receptor = strums.members[i]
				from[i] = from[i] or receptor[field]
				receptor[field] = from[i] + ((tonumber(to) or 0) - from[i]) * progress
			end
		end).canRestart = true
	end
end
