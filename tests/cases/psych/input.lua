function onCreatePost()
	debugPrint(keyboardPressed('q')) --> 0 --! there is no key 'q'
	debugPrint(keyPressed('accept')) --> false --! no control that this knows
	debugPrint(gamepadPressed(0, 'A'), ' ', mouseClicked(), ' ', getMouseX('hud')) --> false false 640
end

function onStartCountdown()
	return Function_Stop
end

local pressed = false

-- A script that waits is given a key.
function onUpdate()
	if keyJustPressed('accept') and not pressed then
		pressed = true
		debugPrint(keyboardJustPressed('SPACE'), ' ', keyPressed('space'), ' ', keyReleased('space')) --> true true false
	end
end
