local function tween(tag: string, object: any, field: string, to: any, seconds: number?, ease: any)
	stopTween(tag)
	if object then
		local from: any
		animate(tag, seconds, ease, function(progress: number)
			from = from or object[field]
			object[field] = from + ((tonumber(to) or 0) - from) * progress
		end)
	end
end
