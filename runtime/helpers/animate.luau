-- The engine cannot call a script's functions, so eases and completions run here.
-- It does run the clocks, so a pause stops them and any script can cancel them by tag.
local runningTweens: { any } = {}

local function animate(tag: string, seconds: number?, ease: any, apply: (number) -> ()): any
	local clock = FlxTween.num(0, 1, seconds or 0)
	clock.type = 1 -- it keeps its place among the engine's tweens until it is cancelled --[[IF_HELD]]
	game.modchartTweens[tag] = clock
	local entry = { tag = tostring(tag), clock = clock, ease = ease or FlxEase.linear, apply = apply, progress = 0 }
	table.insert(runningTweens, entry)
	return entry
end

local function endTween(t: any)
	if t.canRestart then
		removeKey(game.modchartTweens, t.tag)
	end
	COMPLETED(t.tag)
	if not t.canRestart then -- as in .lua, a handler's new tween of this tag loses the tag
		removeKey(game.modchartTweens, t.tag)
	end
	t.clock:cancel() --[[IF_HELD]]
end

local function advanceTweens()
	local unfinished, finished = {}, {}
	for _, t in runningTweens do
		local progress, ended = t.clock.value or 0, t.clock.finished
		if ended and t.clock.executions > 0 then
			t.apply(1)
			table.insert(finished, t)
		elseif not ended then
			if progress > t.progress then
				t.progress = progress
				t.apply(t.ease(progress))
			end
			table.insert(unfinished, t)
		end
	end
	runningTweens = unfinished
	for _, t in finished do
		if t.clock.executions > 0 then
			endTween(t)
		end
	end
end
