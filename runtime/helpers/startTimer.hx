function startTimer(tag, ?seconds, ?loops) {
	stop(game.modchartTimers, tag);
	game.modchartTimers.set(tag, new FlxTimer().start(seconds, function(timer) {
		if (timer.finished) game.modchartTimers.remove(tag);
		tell('onTimerCompleted', ['' + tag, timer.loops, timer.loopsLeft]);
	}, loops));
}
